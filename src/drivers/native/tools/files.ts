import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FilePatch, ToolOutcome } from '../../../events/loop-event.ts';
import type { ToolContext } from './tool.ts';

const MAX_FILE_MB = 20;
/** The time of a diff grows with the square of the change, so a huge one is left to the turn's snapshots. */
const MAX_PATCH_LINES = 1000;

/** A file's bytes, or null if there is none. Devices and pipes are refused, because reading one may never end. */
export async function readBytes(path: string): Promise<Buffer | null> {
  const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!info) return null;
  if (!info.isFile()) throw new Error(`${path} is ${info.isDirectory() ? 'a folder' : 'not a regular file'}`);
  if (info.size > MAX_FILE_MB * 2 ** 20)
    throw new Error(`${path} is larger than ${MAX_FILE_MB} MB; use search or bash`);
  return readFile(path);
}

export async function readExisting(path: string): Promise<Buffer> {
  const bytes = await readBytes(path);
  if (!bytes) throw new Error(`${path} does not exist`);
  return bytes;
}

export interface FileWrite {
  /** A path that `Guards.writable` gave. */
  path: string;
  before: Buffer | null;
  after: Buffer;
  /** What the model is told. */
  output: string;
}

export async function applyChange(
  { path, before, after, output }: FileWrite,
  context: ToolContext,
): Promise<ToolOutcome> {
  await context.writes.file(path, after, async () => {
    // The user may have saved the file since the tool read it.
    if (!isDeepStrictEqual(await readBytes(path), before)) throw new Error(`${path} has just changed; read it again`);
    await replaceFile(path, after, before && (await stat(path)).mode);
  });
  return {
    output,
    error: null,
    success: true,
    patches: await patchesFor(relative(context.settings.root, path), before, after),
  };
}

/** Renames a new file into place: a kill leaves no half file, and a hard link does not carry the write elsewhere. */
async function replaceFile(path: string, bytes: Buffer, mode: number | null): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.chimera-${randomUUID()}`);
  try {
    await writeFile(draft, bytes, { flag: 'wx', mode: mode ?? undefined });
    if (mode !== null) await chmod(draft, mode);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function patchesFor(path: string, before: Buffer | null, after: Buffer): Promise<FilePatch[]> {
  if (before?.equals(after)) return [];
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 3, maxEditLength: MAX_PATCH_LINES, headerOptions: FILE_HEADERS_ONLY };
  const from = before ? `a/${path}` : '/dev/null';
  const patch = createTwoFilesPatch(
    from,
    `b/${path}`,
    String(before ?? ''),
    String(after),
    undefined,
    undefined,
    options,
  );
  return patch ? [{ path, patch }] : [];
}

/** Every line break is CRLF. The model is shown none of them, and writes none. */
export function usesCrlf(text: string): boolean {
  return text.includes('\r\n') && !/(?<!\r)\n/.test(text);
}
