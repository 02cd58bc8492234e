import type { EvidenceContext, LaneResult } from '../context.ts';
import { type CheckRun, isRedIn, redIn, testsOf } from '../run/check-run.ts';
import type { JobRun } from '../run/check-runner.ts';
import { repeats, runConfirmed } from '../run/confirm.ts';
import { disables, restoreConfig } from '../sides/check-config.ts';
import { isCode } from '../sides/test-side.ts';
import { isRed, type TestResult } from '../test-result.ts';
import type { LaneEdits, TextEdit } from './edits.ts';

const PYTEST_HOOK = /\bdef pytest_\w+|\bcollect_ignore|\bpytest_plugins\b/g;

/** A lane's source with the base's tests and the base's check. */
export interface Restored {
  tree: string;
  /** The files in which the lane changed how the check runs. */
  reconfigured: string[];
  /** Those among them with which it can no longer fail. */
  disabled: string[];
}

function addsPytestHook({ path, before, after }: TextEdit): boolean {
  const hooks = (text: string | null): number => text?.match(PYTEST_HOOK)?.length ?? 0;
  return /(^|\/)conftest\.py$/.test(path) && hooks(after) > hooks(before);
}

export async function restore(
  { split, baseTree }: EvidenceContext,
  result: LaneResult,
  edits: LaneEdits,
): Promise<Restored> {
  const configs = edits.config.flatMap(({ path, before, after }) => {
    const restored = restoreConfig(path, before, after, split.reach);
    return restored ? [{ path, ...restored }] : [];
  });
  // A fixture or snapshot that the lane added stays: a test of the base may be red for want of it.
  const undone = edits.tests.filter(({ path, before }) => before !== null || isCode(path));
  const withTests = await split.take(
    result.tree,
    undone.flatMap(({ path, oldPath }) => [path, oldPath]),
    baseTree,
  );
  const scripts = edits.tests.filter(({ path }) => split.reach.files.includes(path));
  const disabledScripts = scripts.filter(({ before, after }) => disables(before ?? '', after ?? ''));
  const disabledConfigs = configs.filter(({ commands }) => commands?.some((change) => disables(...change)));
  return {
    tree: await split.write(withTests, new Map(configs.map(({ path, text }) => [path, text]))),
    reconfigured: [...configs, ...edits.tests.filter(addsPytestHook), ...disabledScripts].map(({ path }) => path),
    disabled: [...disabledConfigs, ...disabledScripts].map(({ path }) => path),
  };
}

/** The base's test files that the lane's edits can bear on, or null when that may be any of them. */
function filesToRun({ split }: EvidenceContext, { base, own, edits, restored }: RestoredLane): string[] | null {
  const known = new Set(split.testFilesIn(base));
  const edited = edits.tests.filter(({ before }) => before !== null).map(({ oldPath }) => oldPath);
  const stillRed = new Set(redIn(own).map(({ id }) => id));
  const files = [...edited, ...redIn(base).flatMap(({ id, file }) => (stillRed.has(id) ? [] : [file]))];
  return restored.reconfigured.length === 0 && files.every((file) => known.has(file)) ? files : null;
}

interface RestoredLane {
  base: CheckRun;
  /** The lane's run with its own tests. */
  own: CheckRun;
  edits: LaneEdits;
  restored: Restored;
}

/** Runs the lane's source with the base's tests and check. Null when the lane's own run already shows the same. */
export async function runRestored(
  context: EvidenceContext,
  result: LaneResult,
  lane: RestoredLane,
): Promise<CheckRun | null> {
  const { base, own, restored } = lane;
  const files = filesToRun(context, lane);
  if (restored.tree === result.tree || files?.length === 0) return null;
  const whole = { tree: restored.tree, from: result, doing: `${result.id} against the original tests` };
  const isKnown = (test: TestResult, run: JobRun): boolean => isRedIn(own, test) || repeats(test, run, base);
  const tree = await context.split.take(restored.tree, files ? context.split.unneeded(base, files) : [], null);
  if (tree === restored.tree) return runConfirmed(context.run, whole, isKnown);

  const narrowed = await context.run({ ...whole, tree });
  const reported = new Set(testsOf(narrowed).map(({ file }) => file));
  const red = testsOf(narrowed).filter(isRed);
  if (files?.every((file) => reported.has(file)) && red.every((test) => isRedIn(own, test))) {
    // The exit status of part of a suite says nothing: a coverage threshold fails it.
    return { ...narrowed, state: red.length > 0 ? 'failed' : 'passed' };
  }
  // A test may have failed for want of a file that was left out, so the whole suite serves as the second run.
  const again = { ...whole, alone: red.length > 0 && !narrowed.alone };
  return runConfirmed(context.run, again, (test, run) => isKnown(test, run) || isRedIn(narrowed, test));
}
