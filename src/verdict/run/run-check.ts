import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { runCheckCommand } from '../../guard/check-sandbox.ts';
import type { CommandResult } from '../../process/run-command.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import type { Config } from '../../profiles/config/config.ts';
import type { Check, CheckState } from '../check.ts';
import { CheckedFiles } from '../runners/checked-files.ts';
import { RUNNERS } from '../runners/registry.ts';
import type { Launch, RunContext } from '../runners/runner.ts';
import { scriptsOf } from '../runners/scripts.ts';
import { lineOnIgnoredFile } from '../setup-fault.ts';
import { isRed, type TestResult } from '../test-result.ts';
import { type CheckRun, COMMAND_NOT_FOUND } from './check-run.ts';
import type { CheckPlace } from './own-environment.ts';
import { endOf, outputCleaner, withheldRemark } from './plain-command.ts';
import { readStarts, readTests } from './read-tests.ts';

/** Go, Cargo and Bun report in their output. Past this much of it, a run gives only pass or fail. */
const MAX_READ_CHARS = 16 * 1024 * 1024;
const NO_TESTS_COLLECTED = 5;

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
  return [
    timedOut ? `The check was stopped after ${check.timeoutS} s. --check-timeout gives it longer.` : '',
    state === 'failed' ? withheldRemark(config) : '',
  ];
}

/** Runs the command so that each test runner which it starts leaves a report. */
async function runInstrumented(check: Check, place: CheckPlace, context: RunContext): Promise<Ended> {
  let launch: Launch = { command: check.command, env: place.env };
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

function readRun(check: Check, result: Ended, place: CheckPlace, context: RunContext): CheckRun {
  const { reportsDir, files } = context;
  const clean = outputCleaner(place);
  const output = clean(result.output);
  const starts = readStarts({ output: result.output.length > MAX_READ_CHARS ? '' : output, reportsDir, files });
  const tests = readTests(starts, files, clean);
  const state = stateOf(result, output, tests && [...tests.values()]);
  const unreported = check.junit && !tests ? `The check wrote no JUnit report that matches ${check.junit}.` : '';
  const shown = [endOf(output), unreported, ...remarks(check, state, result, place.config)]
    .filter(Boolean)
    .join('\n\n');
  const { timedOut, exitCode, sandboxed } = result;
  const filesByStart = starts.map((start) => [...new Set(start.map(({ file }) => file))].sort());
  // A missing path is given from the top, from the start folder or from a test's file.
  const dirs = new Set(['', relative(place.root, place.workdir), ...filesByStart.flat().map(dirname)]);
  const folders = [...dirs].map((dir) => ({ copy: join(place.root, dir), user: join(place.projectRoot, dir) }));
  const ignoredFileLine = state === 'failed' ? lineOnIgnoredFile(endOf(output), folders) : undefined;
  return { state, output: shown, timedOut, exitCode, sandboxed, tests, filesByStart, ignoredFileLine };
}

/** Runs the check once, in a place from `withOwnEnvironment`. Rejects when it is cancelled. */
export async function runCheck(check: Check, place: CheckPlace): Promise<CheckRun> {
  const reportsDir = await temporaryFolder();
  try {
    const { root, workdir, projectRoot } = place;
    const files = new CheckedFiles(root, workdir, place.files);
    const userWorkdir = join(projectRoot, relative(root, workdir));
    const scripts = scriptsOf(check.command, files);
    const context = { reportsDir, files, workdir, userWorkdir, scripts, junit: check.junit };
    const result = await runInstrumented(check, place, context);
    place.signal?.throwIfAborted();
    return readRun(check, result, place, context);
  } finally {
    // What a check made read-only may resist, which is no reason to lose its result.
    await Promise.allSettled([rm(reportsDir, { recursive: true, force: true })]);
  }
}
