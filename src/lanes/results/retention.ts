import { existsSync } from 'node:fs';
import { cohortIds } from '../../cohort/id.ts';
import { JournalReader } from '../../cohort/journal/reader.ts';
import { loadRace } from '../../cohort/load-race.ts';
import { cohortDir, lanesDir } from '../../cohort/race-files.ts';
import type { RaceLane } from '../../cohort/state/race-state.ts';
import { ChimeraError } from '../../events/errors.ts';
import { isBusy } from '../../events/lane-state.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { namesIn } from '../../workspace/disk/files.ts';
import { sourceOf } from '../../workspace/landing/source.ts';
import { hasUnlanded } from '../../workspace/lane/unlanded.ts';
import type { TreePair } from '../../workspace/store/patches.ts';
import { IsolatedWorkspace } from '../lane/isolated-workspace.ts';
import { baseOf, openContext } from '../race/context.ts';
import { FORKED } from './fork.ts';
import { removeRace } from './removal.ts';

const DAY_MS = 24 * 3600 * 1000;

/** By then the lanes have their folders, and the machine is waiting for models. */
const START_AFTER_MS = 3000;
const REMOVALS_AT_CLOSE = 10;

/** Applies the retention settings while a race runs, so that no command waits for it. What is open or in doubt stays. */
export class Retention {
  readonly #config: Config;
  readonly #timer = setTimeout(() => this.#start().catch(() => {}), START_AFTER_MS).unref();
  #removing: Promise<void> | undefined;
  #removalsLeft = Infinity;

  constructor(config: Config) {
    this.#config = config;
  }

  /** Removes a few more, and leaves the rest to the next race. */
  finish(): Promise<void> {
    clearTimeout(this.#timer);
    this.#removalsLeft = REMOVALS_AT_CLOSE;
    return this.#start();
  }

  #start(): Promise<void> {
    this.#removing ??= this.#removeExpired();
    return this.#removing;
  }

  async #removeExpired(): Promise<void> {
    const config = this.#config;
    for (const id of expiredCohorts(config).reverse()) {
      if (this.#removalsLeft === 0) return;
      try {
        if (await removeRace(cohortDir(config.storageRoot, id), config, () => hasUnclaimedWork(id, config)))
          this.#removalsLeft--;
      } catch (error) {
        if (!(error instanceof ChimeraError)) throw error;
      }
    }
  }
}

/** The cohorts that the settings let go: beyond the newest `retain`, and too old if an age is set. */
function expiredCohorts({ storageRoot, retention: { retain, maxAgeDays } }: Config): string[] {
  if (retain === undefined && maxAgeDays === undefined) return [];
  return cohortIds(storageRoot)
    .slice(retain ?? 0)
    .filter((id) => maxAgeDays === undefined || Date.now() - createdAt(id) > maxAgeDays * DAY_MS);
}

function createdAt(id: string): number {
  return Date.parse(id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z'));
}

/** Work that the user may not know to be there, and that was never landed or, for a comment, sent. */
async function hasUnclaimedWork(id: string, config: Config): Promise<boolean> {
  const dir = cohortDir(config.storageRoot, id);
  // A race that cannot be read has no comment that could still be sent.
  if ((await loadRace(dir, new Masker(config)).catch(() => null))?.state.comments.length) return true;
  if (!namesIn(dir).some((name) => name.endsWith('.hold')) && !existsSync(lanesDir(config.storageRoot, id)))
    return false;
  const context = await openContext(dir, config);
  const { record, project } = context;
  const base = baseOf(record.state).tree;
  for (const { id: lane } of record.state.lanes) {
    const workspace = new IsolatedWorkspace(context, lane);
    await workspace.captureWork();
    const steps = await unclaimedSteps(dir, record.lane(lane), base);
    if ((await hasUnlanded(project.store, sourceOf(id, lane), base, steps)) || (await workspace.hasUnsavedWork()))
      return true;
  }
  return false;
}

/** The changes of a lane's result that no finished turn made: edits by hand, and a last turn that a kill cut short. */
async function unclaimedSteps(dir: string, { id, state }: RaceLane, base: string): Promise<TreePair[]> {
  const steps: TreePair[] = [];
  let [tree, isInTurn] = [base, false];
  for await (const event of new JournalReader(dir, id).all()) {
    if (event.type === 'turn_start' || event.type === 'turn_end') isInTurn = event.type === 'turn_start';
    if (event.type === 'system' && event.data.startsWith(FORKED) && !isInTurn) steps.pop();
    if (event.type !== 'snapshot') continue;
    if (!isInTurn) steps.push({ from: tree, to: event.data.tree });
    tree = event.data.tree;
  }
  return isBusy(state) || state.reason === 'interrupted' ? [...steps, { from: base, to: tree }] : steps;
}
