import { existsSync } from 'node:fs';
import { cohortIds, findCohortId } from '../../cohort/id.ts';
import { loadManifest } from '../../cohort/load-race.ts';
import type { Manifest } from '../../cohort/manifest.ts';
import { cohortDir } from '../../cohort/race-files.ts';
import { ChimeraError, UsageError } from '../../events/errors.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { isSameProject } from '../../workspace/identity.ts';
import { Project } from '../../workspace/project.ts';

export interface FoundRace {
  id: string;
  /** The race's project, if that is not the one that the user is in. */
  elsewhere: string | null;
}

/**
 * The race that `name` means to someone in `folder`. `last` is that project's newest. Where it has none, a command
 * that only reads gets the newest of any project, and one that writes is refused.
 */
export async function findRace(
  storageRoot: string,
  name: string,
  folder: string,
  use: 'read' | 'write',
): Promise<FoundRace> {
  const [id, here] = [findCohortId(storageRoot, name), await Project.open(folder, storageRoot)];
  const isLast = name.trim().toLowerCase() === 'last';
  const readableManifest = (each: string): Promise<Manifest | null> =>
    loadManifest(cohortDir(storageRoot, each)).catch(() => null);
  const moved = new Map<string, boolean>();
  for (const candidate of isLast ? cohortIds(storageRoot) : [id]) {
    const manifest = await readableManifest(candidate);
    if (!manifest && isLast && use === 'write') throw unreadable(candidate);
    if (!manifest || isIn(here, manifest)) return { id: candidate, elsewhere: null };
    if (!moved.has(manifest.source)) moved.set(manifest.source, await hasMovedTo(here, manifest, storageRoot));
    if (moved.get(manifest.source)) return { id: candidate, elsewhere: null };
  }
  const elsewhere = (await readableManifest(id))?.source ?? null;
  if (!isLast || use === 'read') return { id, elsewhere };
  throw new UsageError(`there is no race in ${here.root}, so \`last\` names none`, [
    `the newest, ${id}, is in ${elsewhere}: go there, or give that id`,
  ]);
}

/** Tells the races of the project that `folder` is in from all others. */
export async function projectFilter(
  storageRoot: string,
  folder: string,
): Promise<(race: { source: string }) => boolean> {
  const here = await Project.open(folder, storageRoot);
  return (race) => isIn(here, race);
}

/** Outside git a project has no top, so a folder in it counts too. */
function isIn(here: Project, { source }: { source: string }): boolean {
  return here.isGit ? here.root === source : isWithin(source, here.root);
}

async function hasMovedTo(here: Project, manifest: Manifest, storageRoot: string): Promise<boolean> {
  const { source, base, origin, scripted, lanes } = manifest;
  // A bench and the demo race in folders of their own, which are nobody's project.
  if (existsSync(source) || origin || scripted) return false;
  const head = base?.head ?? lanes[0]?.workspace.base_commit ?? null;
  if (here.isGit !== (head !== null)) return false;
  try {
    const { store } = await Project.open(source, storageRoot);
    return base ? await isSameProject(here, base, store) : (await here.store.treeOf(head ?? '')) !== null;
  } catch (error) {
    if (error instanceof ChimeraError) return false;
    throw error;
  }
}

function unreadable(id: string): UsageError {
  return new UsageError(`race ${id} cannot be read, so it is not known whether \`last\` means it`, [
    `give the race's id; \`chimera cohorts show ${id}\` says what is wrong`,
  ]);
}
