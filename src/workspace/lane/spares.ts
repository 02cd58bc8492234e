// Writing every file is most of what a new lane costs, so a few retired folders are kept for the next race to reset.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, move, namesIn, removeFolder, statOf } from '../disk/files.ts';
import { FolderView } from '../disk/folder-view.ts';
import { ownedName } from '../disk/owner.ts';
import type { Home } from '../store/home.ts';
import { sizeOf } from './walk.ts';

const MAX_SPARES = 6;
/** For the dependencies in all of a project's spares. One copy is kept whatever its size. */
const MAX_DEPENDENCY_BYTES = 200 * 1024 * 1024;
const KEEP_SPARES_MS = 3 * 24 * 3600 * 1000;
const PARTS = ['folder', 'index', 'filled'] as const;

/** Where a lane has its folder, its index, and the file whose mtime says when the folder was last filled. */
export type Spare = Record<(typeof PARTS)[number], string>;

// A spare's name begins with the time at which it was kept and the size of its dependencies.
const dependencyBytesOf = (name: string): number => Number(/^\d+-(\d+)b-/.exec(name)?.[1] ?? 0);
const newestFirst = (home: Home): string[] => namesIn(home.path('spares')).sort().reverse();

/** False when there is nothing to move, or when the lanes are on another file system than the spares. */
function moveIfPossible(from: string, to: string): boolean {
  try {
    return move(from, to);
  } catch (error) {
    if (hasCode(error, 'EXDEV', 'EACCES')) return false;
    throw error;
  }
}

/** Moves a lane's folder away, to be kept if there is room. Where there is none for its `dependencies`, they go. */
export async function keepSpare(home: Home, lane: Spare, dependencies: readonly string[]): Promise<void> {
  await home.withTemporaryFolder(async (spare) => {
    mkdirSync(home.path('spares'), { recursive: true });
    if (!PARTS.every((part) => moveIfPossible(lane[part], join(spare, part)))) return;
    // The agent may have put a link to the user's files in place of a folder on the way.
    const view = new FolderView(join(spare, 'folder'));
    const folders = dependencies.filter((path) => view.kindOf(path) === 'folder').map((path) => join(view.root, path));
    const bytes = await sizeOf(folders);
    const held = newestFirst(home).reduce((sum, name) => sum + dependencyBytesOf(name), 0);
    const fits = held === 0 || held + bytes <= MAX_DEPENDENCY_BYTES;
    if (!fits) for (const folder of folders) await removeFolder(folder);
    move(spare, home.path('spares', `${Date.now()}-${fits ? bytes : 0}b-${ownedName()}`));
  });
  await dropSurplusSpares(home);
}

/** Moves a spare to where a lane is to be, and says whether there was one. It is still as its last use left it. */
export function takeSpare(home: Home, lane: Spare): Promise<boolean> {
  return home.withTemporaryFolder(async (temporary) => {
    if (statOf(dirname(lane.index))?.dev !== statOf(temporary)?.dev) return false;
    const spare = join(temporary, 'spare');
    // One rename decides which of several lanes, or Chimeras, gets a spare.
    if (!newestFirst(home).some((name) => move(home.path('spares', name), spare))) return false;
    for (const part of PARTS) moveIfPossible(join(spare, part), lane[part]);
    return true;
  });
}

export async function dropSurplusSpares(home: Home): Promise<void> {
  for (const [rank, name] of newestFirst(home).entries()) {
    if (rank < MAX_SPARES && Date.now() - Number.parseInt(name, 10) < KEEP_SPARES_MS) continue;
    await home.withTemporaryFolder(async (bin) => move(home.path('spares', name), join(bin, name)));
  }
}
