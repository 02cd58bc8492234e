// A check such as `lint && test` can fail with no test at fault. Such a lane's tests are run all the same, so that a
// lint error cannot hand the race to code that they show to be wrong.
import { posix } from 'node:path';
import { parseManifest } from '../../profiles/check/package-manifest.ts';
import type { Check } from '../check.ts';
import type { LaneResult } from '../context.ts';
import { type CheckRun, testsOf } from '../run/check-run.ts';
import type { RunJob } from '../run/check-runner.ts';
import { type ConfirmedRun, runConfirmed } from '../run/confirm.ts';
import { baseJob, laneJob } from '../run/first-checks.ts';
import { isRed } from '../test-result.ts';
import { ignoringLintFailures } from './go-on.ts';
import type { GateContext } from './named-gates.ts';

interface Checked {
  result: LaneResult;
  run: ConfirmedRun;
}

function failsInNoTest(run: CheckRun): boolean {
  return run.state === 'failed' && !run.timedOut && !run.setupFailed && !testsOf(run).some(isRed);
}

function passesATest(run: CheckRun): boolean {
  return testsOf(run).some(({ outcome }) => outcome === 'pass');
}

/** Runs jobs with a check that goes on past its other steps. Null if it has none. */
async function lenientRunner(context: GateContext, check: Check, base: CheckRun): Promise<RunJob | null> {
  const { run, split, subdir, baseTree } = context;
  // A step that the base got past guards nothing about the machine. Without named tests, only a linter's name tells.
  const anyStep = passesATest(base);
  const manifestPath = posix.join(subdir, 'package.json');

  async function withScriptsGoingOn(tree: string): Promise<string> {
    const manifest = parseManifest((await split.texts(tree, [manifestPath])).get(manifestPath) ?? '');
    const changed = Object.entries(manifest?.scripts ?? {}).flatMap(([name, script]) => {
      const beforeTests = /^pre/.test(name) && split.reach.scripts.includes(name.slice('pre'.length));
      const lenient = split.reach.scripts.includes(name)
        ? ignoringLintFailures(script, { anyStep, beforeTests })
        : script;
      return lenient === script ? [] : [[name, lenient]];
    });
    if (changed.length === 0) return tree;
    const scripts = { ...manifest?.scripts, ...Object.fromEntries(changed) };
    return split.write(tree, new Map([[manifestPath, JSON.stringify({ ...manifest, scripts }, null, 2)]]));
  }

  // Make then exits with 0 whatever happens, so only a runner that names its tests can tell how they went.
  const make = anyStep && split.reach.targets.length > 0 ? 'export MAKEFLAGS="-i $MAKEFLAGS"; ' : '';
  const command = make + ignoringLintFailures(check.command, { anyStep });
  if (command === check.command && (await withScriptsGoingOn(baseTree)) === baseTree) return null;
  return async (job) => {
    const ran = await run({ ...job, tree: await withScriptsGoingOn(job.tree), check: { ...check, command } });
    return make && !ran.tests && ran.state === 'passed' ? { ...ran, state: 'failed' } : ran;
  };
}

/**
 * Marks each lane whose check fails in no test, and gives it the run of its tests. If a lane needed the lenient check
 * for that, so do its cross-tests, and `run` is that check.
 */
export async function pastOtherSteps(
  context: GateContext,
  check: Check | null,
  { base, lanes }: { base: CheckRun; lanes: Checked[] },
): Promise<{ run: RunJob; lanes: Checked[] }> {
  const startsOf = (run: CheckRun): number => run.filesByStart?.length ?? 0;
  const stoppedEarly = ({ run }: Checked): boolean =>
    failsInNoTest(run) && (!run.tests || startsOf(run) < startsOf(base));
  const gotToTests = (run: CheckRun): boolean =>
    base.tests ? passesATest(run) : run.state === 'passed' || passesATest(run);
  let lenient = check && lanes.some(stoppedEarly) ? await lenientRunner(context, check, base) : null;
  // Where the base stops at such a step too, getting past it may be the task.
  if (lenient && failsInNoTest(base) && !base.tests && gotToTests(await lenient(baseJob(context.baseTree))))
    lenient = null;

  let isNeeded = false;
  const resumed = lanes.map(async (lane): Promise<Checked> => {
    const { result, run } = lane;
    const job = { ...laneJob(result), doing: `${result.id}'s tests without the check's other steps` };
    const tests = lenient && stoppedEarly(lane) ? await runConfirmed(lenient, job) : null;
    if (tests && gotToTests(tests)) {
      isNeeded = true;
      return { result, run: { ...tests, flaky: false, otherStepOutput: run.output } };
    }
    return failsInNoTest(run) && passesATest(run) ? { result, run: { ...run, otherStepOutput: run.output } } : lane;
  });
  const all = await Promise.all(resumed);
  return { run: isNeeded && lenient ? lenient : context.run, lanes: all };
}
