// Cross-tests under a runner that gives only an exit status. A lane's test files stand for one test.
import { posix } from 'node:path';
import { diffLines } from 'diff';
import type { Audit } from '../audit/audit.ts';
import type { TextEdit } from '../audit/edits.ts';
import type { CheckRun } from '../run/check-run.ts';
import { runAgain } from '../run/confirm.ts';
import { NO_FAILURE, type TestResult } from '../test-result.ts';
import type { Column, Crossing, CrossTestOutcome } from './column.ts';
import { writtenFiles } from './own-tests.ts';

const MAX_MESSAGE_CHARS = 1500;
/** How compilers, interpreters and shells say that a name is missing. */
const MISSING =
  /not (?:a function|a constructor|defined|declared|found|exist|provide an export)|no (?:such|attribute|module|member|exported|method|field)|can(?:not|'t) (?:find|import|load|open|read prop|resolve)|un(?:declared|defined|resolved|initialized|known|expected keyword)|implicit declaration/i;

function wordsIn(texts: readonly (string | null)[]): Set<string> {
  return new Set(texts.flatMap((text) => text?.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []));
}

/** The words in a lane's changed source files, and in their names. */
function sourceWords({ edits }: Audit, side: 'before' | 'after'): Set<string> {
  const present = edits.source.filter((edit) => edit[side] !== null);
  return wordsIn(present.flatMap((edit) => [edit[side], posix.parse(edit.path).name]));
}

/** Whether the output complains of a missing name, and the tests use one that only their author's source has. */
function needsAuthorsName(output: string, author: Audit, rival: Audit): boolean {
  if (!MISSING.test(output)) return false;
  const [own, old, rivals] = [sourceWords(author, 'after'), sourceWords(author, 'before'), sourceWords(rival, 'after')];
  const printed = wordsIn([output]);
  const used = wordsIn(writtenFiles(author).map(addedLines));
  return [...used].some((word) => own.has(word) && printed.has(word) && !old.has(word) && !rivals.has(word));
}

function addedLines({ before, after }: TextEdit): string {
  const parts = diffLines(before ?? '', after ?? '', { maxEditLength: 2000 });
  return parts?.flatMap(({ added, value }) => (added ? [value] : [])).join('') ?? after ?? '';
}

/** What the lane added to its test files, which is the code to show when they fail on a rival. */
export function codeOfFiles(author: Audit): string {
  return writtenFiles(author).map(addedLines).join('\n').trimEnd();
}

function hasFailed({ state, timedOut }: CheckRun): boolean {
  return state === 'failed' && !timedOut;
}

async function runOnLane({ context, author }: Crossing, lane: Audit): Promise<CrossTestOutcome> {
  const { result } = lane;
  const tree = await context.split.swap(result.tree, author.result.tree);
  if (tree === result.tree) return { outcome: lane.run.state === 'passed' ? 'pass' : 'n/a' };
  const job = { tree, from: result, doing: `${result.id} against ${author.result.id}'s tests` };
  const first = await context.run(job);
  if (first.state === 'passed') return { outcome: 'pass' };
  // The rival is known to fail the base's tests, and the author kept them, so the failure may well be theirs.
  if (lane.rewrote.length > 0 && author.rewrote.length === 0) return { outcome: 'excused' };
  if (!hasFailed(first) || needsAuthorsName(first.output, author, lane)) return { outcome: 'n/a' };
  const second = await runAgain(context.run, job, first);
  if (second.state === 'passed') return { outcome: 'flaky' };
  if (!hasFailed(second)) return { outcome: 'n/a' };
  return {
    outcome: 'fail',
    failure: { ...NO_FAILURE, message: (second.alone ? second : first).output.slice(-MAX_MESSAGE_CHARS) },
  };
}

async function failsOnBase({ context, author }: Crossing): Promise<boolean> {
  // A lane that made the base's own check pass is proven already.
  if (author.fixed.length > 0) return false;
  const { result } = author;
  const tree = await context.split.swap(context.baseTree, result.tree);
  const job = { tree, from: result, doing: `the base against ${result.id}'s tests` };
  const first = await context.run(job);
  return hasFailed(first) && (first.alone || hasFailed(await runAgain(context.run, job, first)));
}

export async function crossWholeFiles(crossing: Crossing): Promise<Column> {
  const { author, contenders } = crossing;
  const paths = writtenFiles(author).map(({ path }) => path);
  const [file] = paths;
  if (file === undefined) return { author, kind: 'none', tests: [] };
  if (author.run.state !== 'passed') return { author, kind: 'not_run', tests: [] };
  const name = paths.join(', ');
  const test: TestResult = { id: name, file, name, title: '', outcome: 'pass' };
  const [onBase, ...outcomes] = await Promise.all([
    failsOnBase(crossing),
    ...contenders.map((lane) => runOnLane(crossing, lane)),
  ]);
  return { author, kind: 'files', tests: [{ test, outcomes, failsOnBase: onBase }] };
}
