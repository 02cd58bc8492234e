import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { typedPath } from '../../profiles/config/paths.ts';

const IMAGE = /\.(png|jpe?g|gif|webp)$/i;
const MAX_PASTE_CHARS = 20_000;

/**
 * The image files that a paste names, or none unless it is nothing but their paths. A terminal writes the path of a
 * dropped file bare, in quotes, with backslashes, or as a file: URL.
 */
export function pastedImages(text: string): string[] {
  if (text.length > MAX_PASTE_CHARS) return [];
  const readings = [() => text.trim().split(/\s*[\r\n]+\s*/), () => split(text)];
  for (const read of readings) {
    try {
      const paths = read().map((word) => (word.startsWith('file:') ? fileURLToPath(word) : typedPath(word)));
      if (paths.every((path) => IMAGE.test(path) && statSync(path).isFile())) return paths;
    } catch {
      // Read this way, it is no list of files.
    }
  }
  return [];
}
