import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { attachmentName, type Image, type ImageType } from '../events/attachment.ts';
import type { RaceRecord } from './race-record.ts';

const MAX_NAME_BYTES = 200;

/** How each kind of image begins, read as Latin-1. A file's name may say anything. */
const SIGNATURES: [ImageType, RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

export const attachmentsFolder = (raceDir: string): string => join(raceDir, 'attachments');
const attachmentFile = (raceDir: string, stored: string): string => join(attachmentsFolder(raceDir), stored);

/** Keeps the files in the race's folder, outside every lane's result. Gives the names that events know them by. */
export function storeAttachments(record: RaceRecord, files: readonly { name: string; data: string }[]): string[] {
  return files.map(({ name, data }) => {
    const stored = `${createHash('sha256').update(data).digest('hex').slice(0, 12)}/${safeName(name)}`;
    const path = attachmentFile(record.dir, stored);
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (!existsSync(path)) writeFileSync(path, Buffer.from(data, 'base64'), { mode: 0o400 });
    } catch (error) {
      record.onWriteError(error);
    }
    return stored;
  });
}

/** Agents put the path in shell commands, so the name keeps only what needs no quotes. Its end has the extension. */
function safeName(name: string): string {
  const letters = [
    ...basename(name)
      .slice(-MAX_NAME_BYTES)
      .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_'),
  ];
  while (Buffer.byteLength(letters.join('')) > MAX_NAME_BYTES) letters.shift();
  return letters.join('').replace(/^\.*$/, 'file');
}

/** What tells a worker where the files are, and those of them that are images. An export leaves the files behind. */
export function presentAttachments(raceDir: string, stored: readonly string[]): { text: string; images: Image[] } {
  const files = stored
    .map((each) => ({ name: attachmentName(each), path: attachmentFile(raceDir, each) }))
    .filter(({ path }) => existsSync(path));
  const images = files.flatMap((file) => {
    const start = readFileSync(file.path).toString('latin1', 0, 12);
    return SIGNATURES.flatMap(([mediaType, signature]) => (signature.test(start) ? { ...file, mediaType } : []));
  });
  const text = files.length > 0 ? ['The user attached:', ...files.map(({ path }) => `- ${path}`)].join('\n') : '';
  return { text, images };
}
