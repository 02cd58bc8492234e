import { isAbsolute, join, relative } from 'node:path';
import { UsageError } from '../events/errors.ts';
import { inferCheck } from '../profiles/check/infer-check.ts';

export const DEFAULT_TIMEOUT_S = 900;
export const SETUP_TIMEOUT_S = 1800;

/** The shell command that says whether a result works. */
export interface Check {
  command: string;
  /** `flag`, `config` or `inferred:<file>`. */
  source: string;
  timeoutS: number;
  /** Where it writes JUnit XML: a glob, from the folder that it starts in. */
  junit?: string;
}

/** A command of `[race] checks`, such as a linter. A lane has to pass it to win. */
export interface Gate extends Check {
  name: string;
}

/** `abstained`: the command found no tests, or was not found itself. `none`: there is no command. */
export const CHECK_STATES = ['passed', 'failed', 'abstained', 'none'] as const;
export type CheckState = (typeof CHECK_STATES)[number];

export interface CheckResult {
  state: CheckState;
  /** The end of what the command printed, with secrets masked. After a failure it names the withheld variables. */
  output: string;
}

export const NO_CHECK: Readonly<CheckResult> = Object.freeze({ state: 'none', output: '' });

export interface CheckProgress {
  done: number;
  /** The runs known to be needed. It grows as results call for more. */
  total: number;
  doing: string;
}

export interface CheckChoice {
  /** From `--check`; false from `--no-check`. */
  command?: string | false;
  /** From `[race] check`. */
  configured?: string;
  timeoutS?: number;
  /** From `--junit`, else from `[race] junit`. */
  junit?: string;
  /** The folder that the check starts in, and the top of its project. */
  dir: string;
  root: string;
}

/** Each check runs in a copy of the project, so a report outside the project would be shared by all of them. */
function junitOf({ junit, dir, root }: CheckChoice): Pick<Check, 'junit'> {
  if (junit === undefined) return {};
  const isOutside = isAbsolute(junit) || junit.startsWith('~') || relative(root, join(dir, junit)).startsWith('..');
  if (junit.trim() === '' || isOutside) {
    throw new UsageError(`the JUnit reports must be inside the project, and "${junit}" is not`, [
      'give --junit or [race] junit a pattern from the start folder, as in "build/test-results/**/*.xml"',
    ]);
  }
  return { junit };
}

/** The flag, else the config, else what the project's files suggest. */
export function resolveCheck(choice: CheckChoice): Check | null {
  const { command, configured, timeoutS = DEFAULT_TIMEOUT_S } = choice;
  if (!(timeoutS > 0)) throw new UsageError('--check-timeout must be a number of seconds above 0');
  if (command === false) return null;
  const given = command ?? configured;
  if (given?.trim() === '') {
    throw new UsageError('the check is an empty command', ['name one, as in --check "npm test", or pass --no-check']);
  }
  const source = command === undefined ? 'config' : 'flag';
  const found = given === undefined ? inferCheck(choice.dir, choice.root) : { command: given, source };
  return found && { ...found, timeoutS, ...junitOf(choice) };
}

/** The configured gates, which `--no-check` turns off too. */
export function resolveGates(
  configured: Readonly<Record<string, string>>,
  { command, timeoutS = DEFAULT_TIMEOUT_S }: Pick<CheckChoice, 'command' | 'timeoutS'>,
): Gate[] {
  const named = command === false ? [] : Object.entries(configured);
  return named.map(([name, gate]) => ({ name, command: gate, source: 'config', timeoutS }));
}

export function describeSetupFailure(command: string, run: { exitCode: number | null; timedOut: boolean }): string {
  const how = run.timedOut
    ? `ran for more than ${SETUP_TIMEOUT_S} s`
    : `failed with exit status ${run.exitCode ?? 'none'}`;
  return `the setup command \`${command}\` ${how}`;
}
