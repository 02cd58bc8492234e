import { join } from 'node:path';
import { describeError } from '../../events/errors.ts';
import { exportCohort } from '../../lanes/archive.ts';
import type { Config } from '../../profiles/config/config.ts';
import { parseLaneSpecs } from '../../profiles/specs/lane-spec.ts';
import { planLanes } from '../../profiles/specs/plan.ts';
import { LocalHost } from '../local-host.ts';
import type { Order } from '../order.ts';
import { BENCH_FORMAT } from '../plan.ts';
import type { Repositories } from '../stage/repository.ts';
import type { Delivery } from './delivery.ts';
import { type Parcel, readBase64, unpack } from './parcel.ts';

interface Bay {
  config: Config;
  repositories: Repositories;
  /** Holds everything of the race, its cohort too, so that a worker keeps nothing and may share a HOME. */
  dir: string;
  signal: AbortSignal;
  say(notice: string): void;
}

/** Runs an order on this machine's profiles and keys. Null when it was interrupted; throws when the lanes cannot run here. */
export async function fulfil(order: Order, parcel: Parcel, bay: Bay): Promise<Delivery | null> {
  const { repositories, dir, signal, say } = bay;
  const config = { ...bay.config, storageRoot: join(dir, 'storage') };
  planLanes(parseLaneSpecs(order.models, config), config);

  const task = await unpack(order.task, parcel, join(dir, 'parcel'));
  const host = new LocalHost({ config, repositories, dir: join(dir, 'stage'), withheld: [] });
  const attempt = await host.run({ ...order, task }, 0, signal);
  if (!('finished' in attempt)) return signal.aborted ? null : { format: BENCH_FORMAT, attempt, cohort: null };

  const { finished } = attempt;
  const cohort = finished.cohort && (await exported(finished.cohort, config, join(dir, 'cohort.zip'), say));
  return {
    format: BENCH_FORMAT,
    attempt: { finished: { ...finished, cohort: cohort && finished.cohort } },
    cohort,
  };
}

/** Null when the cohort cannot be sent. The race has been paid for, so its grades go without it. */
async function exported(id: string, config: Config, zip: string, say: Bay['say']): Promise<string | null> {
  try {
    await exportCohort(id, config, zip);
    return await readBase64(zip, `cohort ${id}`);
  } catch (error) {
    say(describeError(error));
    return null;
  }
}
