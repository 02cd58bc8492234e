import { newCohortId } from '../../cohort/id.ts';
import { cohortDir } from '../../cohort/race-files.ts';
import { RaceRecord } from '../../cohort/race-record.ts';
import type { RaceDefinition } from '../../cohort/state/definition.ts';
import { newLaneSettings } from '../../cohort/state/new-definition.ts';
import { Masker } from '../../process/masker.ts';
import type { RaceContext, RaceProject } from './context.ts';

/** What a race is given. The rest of its definition follows from when and where it starts. */
export type RacePlan = Pick<RaceDefinition, 'isolation' | 'lanes' | 'budget' | 'settings' | 'origin' | 'scripted'>;

/** A race that is so far only in memory. */
export function newRace({ project, config }: RaceProject, plan: RacePlan): RaceContext {
  const now = new Date();
  const id = newCohortId(config.storageRoot, now);
  const definition: RaceDefinition = {
    ...{ id, kind: 'race', createdAt: `${now.toISOString().slice(0, 19)}+00:00` },
    ...{ source: project.root, subdir: project.subdir, routing: 'broadcast', activeS: 0 },
    ...plan,
    imported: plan.origin !== null,
  };
  return { record: new RaceRecord(cohortDir(config.storageRoot, id), new Masker(config), definition), project, config };
}

/** The same lanes, settings and limits, with nothing spent. */
export function planAgain({ isolation, lanes, budget, settings, scripted }: RaceDefinition): RacePlan {
  const fresh = lanes.map((lane) => ({ ...newLaneSettings(lane.spec, lane.custom), budget: lane.budget }));
  return { isolation, lanes: fresh, budget, settings, scripted, origin: null };
}
