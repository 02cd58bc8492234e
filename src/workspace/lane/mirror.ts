import { constants, realpathSync, type Stats, statSync } from 'node:fs';
import { copyFile, mkdir, readFile, readlink, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SYSTEM_PATH } from '../../process/environment.ts';
import { runCommand } from '../../process/run-command.ts';
import { hasCode, isPermitted, namesIn, removeFolder, statOf } from '../disk/files.ts';
import { type Move, mayNameProject, relocateText } from './relocate.ts';

const MAX_LAUNCHER_BYTES = 256 * 1024;
/** Node cannot clone a file on macOS, and would copy every byte. Apple's `cp` can; one from Homebrew may not. */
const CLONE_COMMAND = process.platform === 'darwin' ? ['/bin/cp', '-cRp'] : null;

/** How a copy differs from its original. */
export interface Relocation {
  /** The paths to replace in launchers. */
  moves: readonly Move[];
  /** The target for the copy of a link. */
  retarget(link: Move, target: string): string;
}

/**
 * Makes `to` a copy of `from`, or of what `from` links to, writing only the files whose size or time differ. A copy,
 * never a link: through a link, workspace packages resolve to the user's tree and `npm ci` empties the original.
 */
export async function mirror(entry: Move, relocation: Relocation, cloneCommand = CLONE_COMMAND): Promise<void> {
  if (!isPermitted(entry.from, constants.F_OK)) return removeFolder(entry.to);
  await mkdir(dirname(entry.to), { recursive: true });
  const source = statSync(entry.from);
  // What the clone lacks or has wrong, such as the target of a link, is then mended like any other difference.
  if (cloneCommand && source.isDirectory() && !statOf(entry.to)) {
    await runCommand([...cloneCommand, realpathSync(entry.from), entry.to], { cwd: '/', env: { PATH: SYSTEM_PATH } });
  }
  await mirrorEntry(entry, source, statOf(entry.to), relocation);
}

async function mirrorEntry(entry: Move, source: Stats, existing: Stats | null, relocation: Relocation): Promise<void> {
  const { from, to } = entry;
  const bothFolders = source.isDirectory() && existing?.isDirectory() === true;
  // A launcher that is the same as its original may be a clone, which still names the project.
  if (existing && isSameFile(source, existing) && (await relocatedText(entry, source, relocation.moves)) === null)
    return;
  if (existing && !bothFolders) await removeFolder(to);
  try {
    if (source.isDirectory()) await mirrorFolder(entry, bothFolders, relocation);
    else if (source.isSymbolicLink()) await symlink(relocation.retarget(entry, await readlink(from)), to);
    else if (source.isFile()) await mirrorFile(entry, source, relocation.moves);
  } catch (error) {
    // A running tool's cache comes and goes, and a container may have left files that only root can read.
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
  }
}

function isSameFile(one: Stats, other: Stats): boolean {
  const sameTime = Math.abs(one.mtimeMs - other.mtimeMs) < 0.01;
  return one.isFile() && one.mode === other.mode && one.size === other.size && sameTime;
}

async function mirrorFolder({ from, to }: Move, exists: boolean, relocation: Relocation): Promise<void> {
  // Awaited even when the folder is there, so that comparing a large tree leaves room for other work.
  await mkdir(to, { recursive: true });
  const wanted = new Set(namesIn(from));
  const present = new Set(exists ? namesIn(to) : []);
  for (const name of present) if (!wanted.has(name)) await removeFolder(join(to, name));
  // A folder's files go together and its subfolders in turn, so that the queue of file operations stays short.
  const subfolders: (() => Promise<void>)[] = [];
  const visit = async (name: string): Promise<void> => {
    const child = { from: join(from, name), to: join(to, name) };
    const source = statOf(child.from);
    const existing = present.has(name) ? statOf(child.to) : null;
    if (source?.isDirectory()) subfolders.push(() => mirrorEntry(child, source, existing, relocation));
    else if (source) await mirrorEntry(child, source, existing, relocation);
  };
  await Promise.all([...wanted].map(visit));
  for (const next of subfolders) await next();
}

/** Null for a file that is right as it is. */
async function relocatedText({ from, to }: Move, source: Stats, moves: readonly Move[]): Promise<string | null> {
  if (!mayNameProject(to) || source.size > MAX_LAUNCHER_BYTES) return null;
  const text = await readFile(from, 'utf8');
  const relocated = text.includes('\0') ? text : relocateText(text, moves);
  return relocated === text ? null : relocated;
}

async function mirrorFile(entry: Move, source: Stats, moves: readonly Move[]): Promise<void> {
  const { from, to } = entry;
  const relocated = await relocatedText(entry, source, moves);
  // It gets a new time too, or Python would go on using the bytecode of the original.
  if (relocated !== null) return writeFile(to, relocated, { mode: source.mode });
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await utimes(to, source.atimeMs / 1000, source.mtimeMs / 1000);
}
