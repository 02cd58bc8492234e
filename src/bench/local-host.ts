import { join } from 'node:path';
import { describeError } from '../events/errors.ts';
import { NO_FIGURE } from '../events/figure.ts';
import { secretMasker } from '../process/mask.ts';
import { parseBudget } from '../profiles/config/budget.ts';
import type { Config } from '../profiles/config/config.ts';
import { removeFolder } from '../workspace/disk/files.ts';
import { Project } from '../workspace/project.ts';
import type { Repositories } from './checkout/repository.ts';
import { checkOutTask } from './checkout/task-checkout.ts';
import { costOfRace } from './finished-race.ts';
import type { Attempt } from './ledger.ts';
import { failedToStart, type PlannedRace } from './planned-race.ts';
import { runTask } from './run-task.ts';
import type { RaceHost } from './schedule.ts';

export interface BenchContext {
  /** Where the cohorts go. */
  config: Config;
  repositories: Repositories;
  /** Where tasks are checked out. */
  dir: string;
  withheld: readonly string[];
}

/** Runs races in this process. */
export class LocalHost implements RaceHost {
  readonly #context: BenchContext;
  readonly #mask: (text: string) => string;
  readonly #projects = new Set<string>();

  constructor(context: BenchContext) {
    this.#context = context;
    this.#mask = secretMasker(context.config.env, context.config.secretNames);
  }

  async run(planned: PlannedRace, slot: number, signal: AbortSignal): Promise<Attempt> {
    try {
      return await this.#race(planned, slot, signal);
    } catch (error) {
      if (signal.aborted) return { stoppedAfter: NO_FIGURE };
      return failedToStart(planned, this.#mask(describeError(error)));
    }
  }

  /** The cohorts keep their files in the projects' stores, so the checkouts and the spare lane folders can go. */
  async close(): Promise<void> {
    const { dir, config } = this.#context;
    await removeFolder(dir);
    for (const root of this.#projects) {
      await removeFolder((await Project.open(root, config.storageRoot)).store.home.path('spares'));
    }
  }

  async #race(planned: PlannedRace, slot: number, signal: AbortSignal): Promise<Attempt> {
    const { config, repositories, dir, withheld } = this.#context;
    const { task, repeat, maxCost } = planned;
    // A slot keeps its path from race to race, so that their cohorts share one store of files.
    const checkout = await checkOutTask(task, await repositories.folderOf(task), join(dir, String(slot)), withheld);
    this.#projects.add(checkout.root);
    const { report, runs, examined } = await runTask(task, checkout, {
      models: planned.models,
      examiner: planned.examiner,
      laneBudget: planned.laneBudget === null ? {} : parseBudget(planned.laneBudget),
      budget: maxCost === null ? {} : { max_cost: maxCost },
      origin: { bench: planned.bench, task: task.name, repeat },
      storageRoot: config.storageRoot,
      signal,
    });

    const cost = costOfRace({ runs, examined });
    const overBudget = (cost.value ?? 0) >= (maxCost ?? Infinity);
    const cutShort = overBudget && report.lanes.some(({ reason }) => reason === 'cohort_budget:cost');
    if (cutShort || (signal.aborted && report.evidence === null)) return { stoppedAfter: cost };
    const masked = runs.map((run) => ({ ...run, why: this.#mask(run.why) }));
    return { finished: { task: task.name, repeat, cohort: report.id, runs: masked, examined } };
  }
}
