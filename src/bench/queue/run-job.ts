import { join } from 'node:path';
import { describeError } from '../../events/errors.ts';
import { exportCohort } from '../../lanes/results/export-cohort.ts';
import type { Config } from '../../profiles/config/config.ts';
import { examinerNotices } from '../../profiles/specs/examiner-spec.ts';
import { parseLaneSpecs } from '../../profiles/specs/lane-spec.ts';
import { planLanes } from '../../profiles/specs/plan.ts';
import type { Repositories } from '../checkout/repository.ts';
import { LocalHost } from '../local-host.ts';
import { BENCH_FORMAT } from '../plan.ts';
import type { PlannedRace } from '../planned-race.ts';
import type { JobResult } from './job-data.ts';
import { type JobPayload, readBase64, unpack } from './job-data.ts';

interface JobContext {
  config: Config;
  repositories: Repositories;
  /** Holds everything of the race, its cohort too, so that a worker keeps nothing and may share a HOME. */
  dir: string;
  signal: AbortSignal;
  say(notice: string): void;
}

/**
 * Runs a race with this machine's profiles and keys. Null when it was interrupted; throws when the lanes cannot run
 * here.
 */
export async function runJob(
  planned: PlannedRace,
  payload: JobPayload,
  context: JobContext,
): Promise<JobResult | null> {
  const { repositories, dir, signal, say } = context;
  const config = { ...context.config, storageRoot: join(dir, 'storage') };
  planLanes(parseLaneSpecs(planned.models, config), config);
  if (planned.examiner !== undefined) examinerNotices(planned.examiner, config);

  const task = await unpack(planned.task, payload, join(dir, 'parcel'));
  const host = new LocalHost({ config, repositories, dir: join(dir, 'stage'), withheld: [] });
  const attempt = await host.run({ ...planned, task }, 0, signal);
  if (!('finished' in attempt)) return signal.aborted ? null : { format: BENCH_FORMAT, attempt, cohort: null };

  const { finished } = attempt;
  const cohort = finished.cohort && (await exported(finished.cohort, config, join(dir, 'cohort.zip'), say));
  return {
    format: BENCH_FORMAT,
    attempt: { finished: { ...finished, cohort: cohort && finished.cohort } },
    cohort,
  };
}

/** Null when the cohort cannot be sent. The race has been paid for, so its grades are still sent. */
async function exported(id: string, config: Config, zip: string, say: JobContext['say']): Promise<string | null> {
  try {
    await exportCohort(id, config, zip);
    return await readBase64(zip, `race ${id}`);
  } catch (error) {
    say(describeError(error));
    return null;
  }
}
