import { join } from 'node:path';
import { describeError } from '../events/errors.ts';
import { NO_FIGURE } from '../events/figure.ts';
import { secretMasker } from '../process/mask.ts';
import { parseBudget } from '../profiles/config/budget.ts';
import type { Config } from '../profiles/config/config.ts';
import { removeFolder } from '../workspace/disk/files.ts';
import { Project } from '../workspace/project.ts';
import { costOf } from './finished-race.ts';
import type { Attempt } from './ledger.ts';
import { failedToStart, type Order } from './order.ts';
import { runTask } from './run-task.ts';
import type { RaceHost } from './schedule.ts';
import type { Repositories } from './stage/repository.ts';
import { stage } from './stage/stage.ts';

export interface Site {
  /** Where the cohorts go. */
  config: Config;
  repositories: Repositories;
  /** Where tasks are laid out. */
  dir: string;
  withheld: readonly string[];
}

/** Runs races in this process. */
export class LocalHost implements RaceHost {
  readonly #site: Site;
  readonly #mask: (text: string) => string;
  readonly #projects = new Set<string>();

  constructor(site: Site) {
    this.#site = site;
    this.#mask = secretMasker(site.config.env, site.config.secretNames);
  }

  async run(order: Order, slot: number, signal: AbortSignal): Promise<Attempt> {
    try {
      return await this.#race(order, slot, signal);
    } catch (error) {
      if (signal.aborted) return { stoppedAfter: NO_FIGURE };
      return failedToStart(order, this.#mask(describeError(error)));
    }
  }

  /** The cohorts keep their files in the projects' stores, so the stages and the spare lane folders can go. */
  async close(): Promise<void> {
    const { dir, config } = this.#site;
    await removeFolder(dir);
    for (const root of this.#projects) {
      await removeFolder((await Project.open(root, config.storageRoot)).store.home.path('spares'));
    }
  }

  async #race(order: Order, slot: number, signal: AbortSignal): Promise<Attempt> {
    const { config, repositories, dir, withheld } = this.#site;
    const { task, repeat, maxCost } = order;
    // A slot keeps its path from race to race, so that their cohorts share one store of files.
    const staged = await stage(task, await repositories.folderOf(task), join(dir, String(slot)), withheld);
    this.#projects.add(staged.root);
    const { report, runs } = await runTask(task, staged, {
      models: order.models,
      laneBudget: order.laneBudget === null ? {} : parseBudget(order.laneBudget),
      budget: maxCost === null ? {} : { max_cost: maxCost },
      origin: { bench: order.bench, task: task.name, repeat },
      storageRoot: config.storageRoot,
      signal,
    });

    const cost = costOf(runs);
    const overBudget = (cost.value ?? 0) >= (maxCost ?? Infinity);
    const cutShort = overBudget && report.lanes.some(({ reason }) => reason === 'cohort_budget:cost');
    if (cutShort || (signal.aborted && report.evidence === null)) return { stoppedAfter: cost };
    const masked = runs.map((run) => ({ ...run, why: this.#mask(run.why) }));
    return { finished: { task: task.name, repeat, cohort: report.id, runs: masked } };
  }
}
