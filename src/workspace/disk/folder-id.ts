import { statSync } from 'node:fs';
import { ifPresent } from './files.ts';

/**
 * Stays the same when a folder is renamed, and differs for a copy or a new folder of the same name. Inode numbers are
 * reused at once, so a file system that keeps no creation times gives no id.
 */
export function folderId(path: string | undefined): string | undefined {
  const stats = path === undefined ? null : ifPresent(() => statSync(path, { bigint: true }));
  return stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}
