import { existsSync } from 'node:fs';
import type { RaceState } from '../../../cohort/state/race-state.ts';
import type { Config } from '../../../profiles/config/config.ts';
import { ReadyFolders } from '../../lane/ready-folders.ts';
import { markUnused, sweepUnusedLanes } from '../../lane/unused-lanes.ts';
import { openProject } from '../context.ts';

/** What a race's process has made before the race has a task, and before it is stored. */
export interface StandBy {
  /** For a race that has been stored. */
  use(): Promise<ReadyFolders>;
  /** Leaves the storage root as it was. */
  dismiss(): Promise<void>;
}

export async function standBy(race: RaceState, ownConfig: Config): Promise<StandBy | null> {
  const { project, config } = await openProject(race, ownConfig);
  const { home } = project.store;
  const isNewProject = !existsSync(home.path());
  await sweepUnusedLanes(config.storageRoot);
  const unmark = await markUnused(config.storageRoot, race.id);
  if (!unmark) return null;
  const folders = new ReadyFolders(project, race, config);
  return {
    async use() {
      folders.stop();
      await unmark();
      return folders;
    },
    async dismiss() {
      await folders.discard().finally(unmark);
      if (isNewProject) await home.removeIfUnused();
    },
  };
}
