import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { newCohortId } from '../cohort/id.ts';
import { ChimeraError, UsageError } from '../events/errors.ts';
import { parseBudget } from '../profiles/config/budget.ts';
import type { Config } from '../profiles/config/config.ts';
import { parseLaneSpecs } from '../profiles/specs/lane-spec.ts';
import { readFolder } from './checkout/folder-files.ts';
import type { Repositories } from './checkout/repository.ts';
import { BenchLedger } from './ledger.ts';
import { BENCH_FORMAT, type BenchPlan, raceCount } from './plan.ts';
import { readSuite } from './suite/read-suite.ts';
import { isUrl, type Task, type TaskDefaults } from './suite/task.ts';

const MAX_RACES = 100_000;

export interface BenchRequest extends TaskDefaults {
  suite: string;
  models: string;
  examiner?: string;
  repeat: number;
  only?: string[];
  laneBudget?: string;
}

/** It takes refs as the suite spells them, so a commit made during a pause does not start the bench again. */
function fingerprintOf(
  plan: Pick<BenchPlan, 'suite' | 'models' | 'examiner' | 'repeat' | 'laneBudget' | 'tasks'>,
): string {
  const hash = createHash('sha256').update(JSON.stringify([plan.suite, plan.models, plan.repeat, plan.laneBudget]));
  hash.update(plan.examiner ?? '');
  for (const task of plan.tasks) hash.update(JSON.stringify([task, task.hiddenTests && readFolder(task.hiddenTests)]));
  return hash.digest('hex');
}

/** A plan whose tasks are not pinned yet. Nothing is written, and nothing is fetched. */
export function draftPlan(request: BenchRequest, config: Config): BenchPlan {
  const { models, examiner, repeat, laneBudget = null } = request;
  const budget = laneBudget === null ? {} : parseBudget(laneBudget);
  const labels = parseLaneSpecs(models, config, { budget }).map(({ label }) => label);
  const { tasks, withheld } = readSuite(request.suite, config.home, request);
  const work = { suite: resolve(request.suite), models, examiner, repeat, laneBudget, tasks };
  if (
    examiner !== undefined &&
    !tasks.some(({ hiddenTests, testPatch }) => hiddenTests !== null || testPatch !== null)
  ) {
    throw new UsageError('--examiner is measured against hidden tests, and no task of this suite has any');
  }
  if (raceCount(work) > MAX_RACES) {
    throw new UsageError(`that is ${raceCount(work)} races; the limit is ${MAX_RACES}`, [
      'lower --repeat, or use --only',
    ]);
  }
  return {
    format: BENCH_FORMAT,
    id: newCohortId(config.storageRoot),
    created_at: new Date().toISOString(),
    fingerprint: fingerprintOf(work),
    labels,
    withheld,
    ...work,
  };
}

/** The plan with each task on one commit. With `offline`, tasks that have a URL are left as they are. */
export async function pinned(
  plan: BenchPlan,
  repositories: Repositories,
  { offline = false } = {},
): Promise<BenchPlan> {
  const tasks: Task[] = [];
  for (const task of plan.tasks) tasks.push(offline && isUrl(task.repo) ? task : await repositories.pin(task));
  return { ...plan, tasks };
}

/** The latest bench of the same command. */
export function findSameBench(draft: BenchPlan, storageRoot: string): BenchLedger | null {
  for (const id of BenchLedger.ids(storageRoot)) {
    try {
      const ledger = BenchLedger.open(storageRoot, id);
      if (ledger.plan.fingerprint === draft.fingerprint) return ledger;
    } catch (error) {
      // A bench that this Chimera cannot read is not the one that it was asked to run.
      if (!(error instanceof ChimeraError)) throw error;
    }
  }
  return null;
}
