import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { openHiddenTests } from '../../verdict/hidden-tests.ts';

const MAX_MIB = 32;

export const folderFilesSchema = z.array(
  z.object({
    path: z.string().refine((path) => !path.split('/').includes('..')),
    executable: z.boolean(),
    base64: z.string(),
  }),
);

/** A folder of hidden tests as plain JSON, in a fixed order. */
export type FolderFiles = z.infer<typeof folderFilesSchema>;

/** A link becomes the file that it leads to, which need not exist on another machine. */
export function readFolder(folder: string): FolderFiles {
  let bytes = 0;
  return openHiddenTests(folder, '').paths.map((path) => {
    const { size, mode } = statSync(join(folder, path));
    bytes += size;
    if (bytes > MAX_MIB * 2 ** 20)
      throw new UsageError(`the hidden tests in ${folder} exceed the limit of ${MAX_MIB} MiB`);
    return { path, executable: (mode & 0o100) !== 0, base64: readFileSync(join(folder, path), 'base64') };
  });
}

export function writeFolder(folder: string, files: FolderFiles): void {
  mkdirSync(folder, { recursive: true });
  for (const { path, executable, base64 } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), base64, { encoding: 'base64', mode: executable ? 0o755 : 0o644 });
  }
}
