import type { Settings } from '../../cohort/state/definition.ts';
import type { Budget } from '../../events/budget.ts';
import type { Driver } from '../../events/driver.ts';
import type { Effort } from '../../events/effort.ts';
import type { Config } from '../../profiles/config/config.ts';
import { typedPath } from '../../profiles/config/paths.ts';

export type Isolation = 'auto' | 'worktree' | 'copy' | 'inplace';

/** Makes a lane's driver once its folder is ready. `env` is what the lane's child processes should get. */
export type DriverFactory = (lane: {
  id: string;
  workdir: string;
  env: Record<string, string>;
}) => Driver | Promise<Driver>;

/** What a program that uses Chimera as a library may say of a race. */
export interface RaceSettings {
  /** Lane specs, as for `--models`. */
  models?: string;
  /** Lanes on the caller's own drivers, by label. They come after those of `models`. */
  drivers?: Record<string, DriverFactory>;
  /** The project, or a folder in it. By default the current one. */
  workdir?: string;
  isolation?: Isolation;
  preset?: string;
  /** The step limit of each turn of the own loop. Zero or less is none. */
  maxTurns?: number;
  /** How hard the models think, for each worker that has such a setting. */
  effort?: Effort;
  /** How many lanes run at once. */
  laneCap?: number;
  laneBudget?: Budget;
  /** For all lanes together. */
  budget?: Budget;
  /** The command that tests a result; `false` for none. By default it comes from the config or the project. */
  check?: string | false;
  checkTimeoutS?: number;
  /** A glob for the JUnit XML that the check writes. */
  junit?: string;
  setup?: string;
  hiddenTests?: string;
  judge?: string;
  /** A lane spec. It examines the race if tests leave it open. */
  examiner?: string;
  /** Cancels the other lanes once one passes the hidden tests, or all the tests that fail on the base. */
  stopWhenProven?: boolean;
  writeRegion?: string[];
  sandbox?: 'auto' | 'required' | 'off';
}

export interface RaceOptions extends RaceSettings {
  /** One lane of the own loop, whose name is never split on `:`. */
  model?: string;
  config?: Config;
  /** Lanes get no history and borrow no objects, so that they cannot find a later commit. */
  sealed?: boolean;
  origin?: { bench: string; task: string; repeat: number };
  scripted?: boolean;
}

/** The settings that `options` gives. Those that it leaves out are absent, so that they can be laid over others. */
export function settingsFrom(options: RaceOptions): Settings {
  const { check, checkTimeoutS, junit, setup, judge, examiner, laneCap, writeRegion, sandbox, effort } = options;
  const hiddenTests = options.hiddenTests && typedPath(options.hiddenTests);
  const sealed = options.sealed || options.isolation === 'copy' || undefined;
  const all: Settings = {
    check,
    checkTimeoutS,
    junit,
    setup,
    hiddenTests,
    judge,
    examiner,
    stopWhenProven: options.stopWhenProven,
    laneCap,
    writeRegion,
    sandbox,
    effort,
    sealed,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
