import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { plainText } from '../../events/plain-text.ts';
import { type CheckCommandOptions, runCheckCommand } from '../../guard/check-sandbox.ts';
import type { Env } from '../../process/environment.ts';
import { secretMasker } from '../../process/mask.ts';
import type { CommandResult } from '../../process/run-command.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { commandEnvironment } from '../../profiles/config/command-environment.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { Check, CheckState } from '../check.ts';
import { CheckedFiles } from '../runners/checked-files.ts';
import { RUNNERS } from '../runners/registry.ts';
import type { Launch, RunContext } from '../runners/runner.ts';
import { scriptsOf } from '../runners/scripts.ts';
import { isRed, type TestResult } from '../test-result.ts';
import { type CheckRun, COMMAND_NOT_FOUND } from './check-run.ts';
import { releasePort, takePort } from './port.ts';
import { readStarts, readTests } from './read-tests.ts';

/** Go, Cargo and Bun report in their output. Past this much of it, a run gives only pass or fail. */
const MAX_READ_CHARS = 16 * 1024 * 1024;
const MAX_KEPT_CHARS = 8000;
const NO_TESTS_COLLECTED = 5;

export interface CheckPlace
  extends Pick<CheckCommandOptions, 'sandbox' | 'root' | 'projectRoot' | 'writable' | 'config'> {
  workdir: string;
  /** The project's files, from `root`. */
  files: readonly string[];
  /** What the folder adds to the environment. */
  env?: Env;
  signal?: AbortSignal;
}

type Ended = Awaited<ReturnType<typeof runCheckCommand>>;

function stateOf({ exitCode, timedOut }: CommandResult, output: string, tests: TestResult[] | null): CheckState {
  if (timedOut || tests?.some(isRed)) return 'failed';
  if (tests?.some(({ outcome }) => outcome === 'pass')) return exitCode === 0 ? 'passed' : 'failed';
  // Mocha exits with the number of tests that failed.
  const isCount = new RegExp(`\\b${exitCode} (tests )?fail|\\bfail(ed|ures): ${exitCode}\\b`, 'i').test(output);
  if (!isCount && (exitCode === NO_TESTS_COLLECTED || exitCode === COMMAND_NOT_FOUND)) return 'abstained';
  if (!tests) return exitCode === 0 ? 'passed' : 'failed';
  return exitCode === 0 || RUNNERS.some(({ foundNoTests }) => foundNoTests?.test(output)) ? 'abstained' : 'failed';
}

function remarks(check: Check, state: CheckState, { timedOut }: CommandResult, config: Config): string[] {
  const withheld = state === 'failed' ? commandEnvironment(config, config.race.passEnv).withheld : [];
  return [
    timedOut ? `The check was stopped after ${check.timeoutS} s. --check-timeout gives it longer.` : '',
    withheld.length > 0 ? `Withheld from the check: ${withheld.join(', ')}. [race] pass_env lets a name through.` : '',
  ];
}

/** Runs the command so that each test runner which it starts leaves a report. */
async function runInstrumented(check: Check, env: Env, place: CheckPlace, context: RunContext): Promise<Ended> {
  let launch: Launch = { command: check.command, env };
  const collectors: (() => Promise<void>)[] = [];
  try {
    for (const runner of RUNNERS) {
      launch = (await runner.instrument?.(launch, context)) ?? launch;
      const collector = await runner.collect?.(context);
      if (collector) collectors.push(collector);
    }
    // One pipe keeps the two streams in order, which Cargo's output cannot be read without.
    return await runCheckCommand(`exec 2>&1; ${launch.command}`, {
      ...place,
      writable: [...place.writable, context.reportsDir],
      cwd: place.workdir,
      env: launch.env,
      timeoutS: check.timeoutS,
      maxOutput: MAX_READ_CHARS * 1.1,
    });
  } finally {
    await Promise.all(collectors.map((collect) => collect()));
  }
}

function readRun(check: Check, result: Ended, { root, config }: CheckPlace, context: RunContext): CheckRun {
  const { reportsDir, files } = context;
  const mask = secretMasker(config.env, config.secretNames);
  // The copy's path differs from run to run, and would mislead an agent that reads the failure.
  const clean = (text: string): string => mask(plainText(text)).replaceAll(`${root}/`, '');
  const output = clean(result.output);
  const starts = readStarts({ output: result.output.length > MAX_READ_CHARS ? '' : output, reportsDir, files });
  const tests = readTests(starts, files, clean);
  const state = stateOf(result, output, tests && [...tests.values()]);
  const end = output.length > MAX_KEPT_CHARS ? `…${output.slice(-MAX_KEPT_CHARS)}` : output;
  const unreported = check.junit && !tests ? `The check wrote no JUnit report that matches ${check.junit}.` : '';
  const shown = [end.trim(), unreported, ...remarks(check, state, result, config)].filter(Boolean).join('\n\n');
  const { timedOut, exitCode, sandboxed } = result;
  const filesByStart = starts.map((start) => [...new Set(start.map(({ file }) => file))].sort());
  return { state, output: shown, timedOut, exitCode, sandboxed, tests, filesByStart };
}

/** Runs the check once in a folder, with a port and a temporary folder of its own. Rejects when it is cancelled. */
export async function runCheck(check: Check, place: CheckPlace): Promise<CheckRun> {
  const [TMPDIR, reportsDir, PORT] = await Promise.all([temporaryFolder(), temporaryFolder(), takePort()]);
  try {
    const allowed = commandEnvironment(place.config, place.config.race.passEnv).env;
    // Without CI, a runner writes the snapshots that are missing and passes, or waits for changes.
    const env: Env = { ...allowed, ...place.env, CI: '1', TMPDIR, PORT };
    const { root, workdir, projectRoot } = place;
    const files = new CheckedFiles(root, workdir, place.files);
    const userWorkdir = join(projectRoot, relative(root, workdir));
    const scripts = scriptsOf(check.command, files);
    const context = { reportsDir, files, workdir, userWorkdir, scripts, junit: check.junit };
    const result = await runInstrumented(check, env, place, context);
    place.signal?.throwIfAborted();
    return readRun(check, result, place, context);
  } finally {
    releasePort(PORT);
    // What a check made read-only may resist, which is no reason to lose its result.
    await Promise.allSettled([TMPDIR, reportsDir].map((dir) => rm(dir, { recursive: true, force: true })));
  }
}
