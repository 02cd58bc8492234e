import { readdirSync, statSync } from 'node:fs';
import { copyFile, lstat, mkdir, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { UsageError } from '../events/errors.ts';
import type { Audit } from './audit/audit.ts';
import type { CheckState } from './check.ts';
import type { EvidenceContext } from './context.ts';
import type { HiddenRun, LaneEvidence, Proof } from './evidence.ts';
import { type CheckRun, isRedIn, testsOf } from './run/check-run.ts';
import type { Overlay } from './run/check-runner.ts';
import { runConfirmed } from './run/confirm.ts';
import { isCode } from './sides/test-side.ts';
import { covers, isRed, type TestResult } from './test-result.ts';

const MAX_IDS = 50_000;
const NOT_TESTS = /(^|\/)(\.git|node_modules|__pycache__)(\/|$)/;

/** Clears the way for a file, so that nothing is written through a link that a lane left. */
async function makeRoom(root: string, path: string): Promise<void> {
  const parts = path.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const place = join(root, ...parts.slice(0, depth));
    const stat = await lstat(place).catch(() => null);
    if (stat && (depth === parts.length || !stat.isDirectory())) await rm(place, { recursive: true });
  }
  await mkdir(dirname(join(root, path)), { recursive: true });
}

/**
 * The files of `dir`, to be laid over the start folder. They are copied from disk for each run and never stored, since
 * a lane can read the store. Throws a UsageError when there are none.
 */
export function openHiddenTests(dir: string, subdir: string): Overlay {
  const isFolder = statSync(dir, { throwIfNoEntry: false })?.isDirectory();
  const names = isFolder ? readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort() : [];
  const files = names.filter(
    (name) => !NOT_TESTS.test(name) && statSync(join(dir, name), { throwIfNoEntry: false })?.isFile(),
  );
  if (files.length === 0) {
    throw new UsageError(`there are no hidden tests in ${dir}`, [
      'give --hidden-tests a folder that is laid out like the project, as in DIR/test/sum.test.js',
    ]);
  }
  return {
    paths: files.map((file) => posix.join(subdir, file)),
    async copyInto(root) {
      for (const file of files) {
        await makeRoom(root, posix.join(subdir, file));
        await copyFile(join(dir, file), join(root, subdir, file));
      }
    },
  };
}

function hiddenState(run: CheckRun, { paths }: Overlay, laneRun: CheckRun): CheckState {
  const files = new Set(paths);
  const isHidden = ({ file, name }: TestResult): boolean =>
    files.has(file) || (name === '' && paths.some((path) => covers(file, path)));
  const hidden = testsOf(run).filter(isHidden);
  if (run.timedOut || hidden.some(isRed)) return 'failed';
  if (hidden.some(({ outcome }) => outcome === 'pass')) return 'passed';
  // Fixtures, and tests that are compiled before they run, show only as tests that the lane's own run did not have.
  const showed = !run.tests || !paths.some(isCode) || testsOf(run).some(({ id }) => !laneRun.tests?.has(id));
  return run.state === 'passed' && !showed ? 'abstained' : run.state;
}

/** Runs the whole suite, so that a bench can ask for any test by name. */
export async function runHiddenTests(
  context: EvidenceContext,
  lane: Audit,
  setAside: readonly TestResult[],
  overlay: Overlay | null,
): Promise<HiddenRun | null> {
  const { result, tampering, removed, weakened, run: own, restoredTree } = lane;
  if (!overlay || !result.completed) return null;
  // The lane's own tests are left out where the hidden ones can be told apart, since their names could collide.
  const ownTree = own.tests ? await context.split.swap(result.tree, context.baseTree) : result.tree;
  const tree = tampering || removed.length + weakened.length > 0 ? restoredTree : ownTree;
  const job = { tree, from: result, overlay, doing: `${result.id} against the hidden tests` };
  const run = await runConfirmed(context.run, job, (test) => isRedIn(own, test) && !overlay.paths.includes(test.file));
  const ids = (tests: TestResult[]): string[] => tests.slice(0, MAX_IDS).map(({ id }) => id);
  return {
    state: tampering?.kind === 'exits_early' ? 'failed' : hiddenState(run, overlay, own),
    passed: ids(testsOf(run).filter(({ outcome }) => outcome === 'pass')),
    failed: ids(testsOf(run).filter(isRed)),
    setAside: ids(setAside.filter((test) => isRedIn(run, test) && !overlay.paths.includes(test.file))),
  };
}

export async function baseFailsHiddenTests(
  { baseTree, run }: EvidenceContext,
  base: CheckRun,
  overlay: Overlay,
): Promise<boolean> {
  const onBase = await run({ tree: baseTree, from: null, overlay, doing: 'the base against the hidden tests' });
  return !onBase.timedOut && hiddenState(onBase, overlay, base) === 'failed';
}

/** The hidden tests prove the lanes that pass them only if the base does not. That is run if a lane has no other proof. */
export async function hiddenTestProofs(
  context: EvidenceContext,
  { base, lanes, known }: { base: CheckRun; lanes: readonly LaneEvidence[]; known: readonly Proof[] },
  overlay: Overlay | null,
): Promise<Proof[]> {
  const passes = lanes.filter(({ hidden }) => hidden?.state === 'passed').map(({ id }) => id);
  if (!overlay || passes.every((id) => known.some((proof) => proof.passes.includes(id)))) return [];
  return (await baseFailsHiddenTests(context, base, overlay)) ? [{ id: 'hidden', kind: 'hidden_tests', passes }] : [];
}
