// A lane borrows the user's git objects, and `git gc` there could take them away in mid-race, so Chimera keeps a copy.
// Hard links would be cheaper, but a write or a chmod in Chimera's storage would then change the user's repository.
import { constants, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, ifPresent, nameFor, namesIn, removeFolder, statOf, writeFilesIn } from '../disk/files.ts';
import type { Repository } from '../git/repository.ts';
import type { Home } from '../store/home.ts';

const OBJECT_FOLDER = /^([0-9a-f]{2}|pack)$/;
const OBJECT_FILE = /^[0-9a-f]+$|^[^.]+\.(pack|idx|promisor)$/;
/** A larger pack is only borrowed. */
const MAX_COPIED_BYTES = 256 * 1024 * 1024;

function objectFilesIn(objects: string): string[] {
  return namesIn(objects)
    .filter((folder) => OBJECT_FOLDER.test(folder))
    .flatMap((folder) =>
      namesIn(join(objects, folder)).flatMap((name) => (OBJECT_FILE.test(name) ? `${folder}/${name}` : [])),
    );
}

/** The object folders that a lane may borrow from. */
export async function lendHistory(home: Home, repository: Repository): Promise<string[]> {
  const own = join(repository.commonDir, 'objects');
  const kept = home.path('history', `${nameFor(own)}-copy`);
  if (!existsSync(join(kept, 'source'))) writeFilesIn(kept, { source: own });
  await home.withTemporaryFolder(async (temporary) => {
    for (const name of objectFilesIn(own))
      await copyObject(join(own, name), join(kept, name), join(temporary, 'draft'));
  });
  // The copy comes first, because git sets the mtime of the first object that it finds in place of writing it again.
  return [kept, own].filter(existsSync);
}

async function copyObject(from: string, to: string, draft: string): Promise<void> {
  const size = statOf(from)?.size;
  if (size === statOf(to)?.size || (statOf(from.replace(/\.\w+$/, '.pack'))?.size ?? 0) > MAX_COPIED_BYTES) return;
  try {
    await copyFile(from, draft, constants.COPYFILE_FICLONE);
    mkdirSync(dirname(to), { recursive: true });
    renameSync(draft, to);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
  }
}

/** Drops the copies of objects that git had already removed at the last call, which was a day or more ago. */
export async function dropOrphanedHistory(home: Home): Promise<void> {
  for (const kept of namesIn(home.path('history')).map((name) => home.path('history', name))) {
    const read = (name: string): string | null => ifPresent(() => readFileSync(join(kept, name), 'utf8'));
    const source = read('source');
    if (!source) {
      await removeFolder(kept);
      continue;
    }
    const [present, wereGone] = [new Set(objectFilesIn(source)), new Set(read('orphans')?.split('\n'))];
    const gone = objectFilesIn(kept).filter((name) => !present.has(name));
    for (const name of gone) if (wereGone.has(name)) rmSync(join(kept, name), { force: true });
    writeFileSync(join(kept, 'orphans'), gone.join('\n'));
  }
}
