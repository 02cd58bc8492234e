import { FAILS_ON_BASE_HINT } from '../guard/sandbox/hint.ts';
import { checkEntry } from './audit/audit.ts';
import type { CheckResult } from './check.ts';
import type { Entry } from './court.ts';
import type { Evidence } from './evidence.ts';
import { baseTrial, gatherEvidence } from './gather.ts';
import { openHiddenTests } from './hidden-tests.ts';
import { failedInSandbox } from './run/check-run.ts';
import { type Overlay, type TrialOptions, Trials } from './run/trials.ts';
import { Sides } from './sides/sides.ts';

export type { CheckProgress } from './check.ts';
export type { Entry };

export interface RefereeOptions extends TrialOptions {
  /** A folder of tests that no lane sees, laid out like the start folder. */
  hiddenTests?: string;
}

/** Gathers the evidence on results that share a base. It runs everything in copies, and no tree twice. */
export class Referee {
  readonly #options: RefereeOptions;
  readonly #hiddenTests: Overlay | null;
  readonly #trials: Trials;

  constructor(options: RefereeOptions) {
    const { hiddenTests, project, check } = options;
    this.#options = options;
    this.#hiddenTests = hiddenTests && check ? openHiddenTests(hiddenTests, project.subdir) : null;
    this.#trials = new Trials(options);
  }

  /** Checks the base. Call it while the lanes work, and `gather` has one run less to wait for. */
  async examineBase(): Promise<CheckResult> {
    const { state, output } = await this.#trials.runner()(baseTrial(this.#options.base.tree));
    return { state, output };
  }

  /** Checks one result, and again if it fails. */
  async examine(entry: Entry): Promise<CheckResult> {
    const run = this.#trials.runner();
    const own = await checkEntry(run, entry);
    const isSuspect = failedInSandbox(own) && failedInSandbox(await run(baseTrial(this.#options.base.tree)));
    return { state: own.state, output: isSuspect ? `${own.output}\n\n${FAILS_ON_BASE_HINT}` : own.output };
  }

  async gather(entries: readonly Entry[]): Promise<Evidence> {
    const { project, base, check } = this.#options;
    const run = this.#trials.runner();
    try {
      const sides = await Sides.open(project, base.tree, check?.command ?? '');
      const court = { baseTree: base.tree, sides, run };
      return await gatherEvidence(court, entries, { check, hiddenTests: this.#hiddenTests });
    } finally {
      this.#trials.resetProgress();
    }
  }

  /** Drops the results so far, for when something outside the trees has changed, such as a dependency. */
  forget(): void {
    this.#trials.forget();
  }

  /** Calls that are running reject. The referee can be used again. */
  cancel(): void {
    this.#trials.cancel();
  }

  /** Ends every check and removes the copies. */
  close(): Promise<void> {
    return this.#trials.close();
  }
}
