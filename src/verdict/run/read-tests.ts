import type { Failure } from '../evidence.ts';
import { dependsOnAuthorsCode } from '../runners/author-only.ts';
import type { CheckedFiles } from '../runners/checked-files.ts';
import { RUNNERS } from '../runners/registry.ts';
import type { Reported, RunOutput } from '../runners/runner.ts';
import { withoutTaskPrefixes } from '../runners/task-runners.ts';
import type { TestResult } from '../test-result.ts';

const MAX_MESSAGE_CHARS = 1500;
const MAX_VALUE_CHARS = 600;

type Clean = (text: string) => string;

function bounded({ message, expected, actual }: Failure, clean: Clean): Failure {
  const clip = (text: string, max: number): string => {
    const cleaned = clean(text).trim();
    return cleaned.length > max ? `${cleaned.slice(0, max)}…` : cleaned;
  };
  return {
    message: clip(message, MAX_MESSAGE_CHARS),
    expected: expected && clip(expected, MAX_VALUE_CHARS),
    actual: actual && clip(actual, MAX_VALUE_CHARS),
  };
}

/** What the runners reported: one list for each time that one started. */
export function readStarts(run: RunOutput): Reported[][] {
  const plain = { ...run, output: withoutTaskPrefixes(run.output) };
  const starts: Reported[][] = [];
  for (const runner of RUNNERS) {
    const known = new Set(starts.flat().map(({ file }) => file));
    const isNew = ({ file }: Reported): boolean => !known.has(file) && run.files.find(file) !== undefined;
    const read = runner.read?.(plain) ?? [];
    starts.push(...(runner.repeatsOthers && known.size > 0 ? read.map((tests) => tests.filter(isNew)) : read));
  }
  return starts;
}

/** The tests by id, or null if no runner started. Tests of one file that share a name are told apart by their order. */
export function readTests(starts: Reported[][], files: CheckedFiles, clean: Clean): Map<string, TestResult> | null {
  if (starts.length === 0) return null;
  const tests = new Map<string, TestResult>();
  const uses = new Map<string, number>();
  // Files end in whatever order the machine's load gives.
  for (const test of starts.flat().sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))) {
    const name = clean(test.name);
    const key = `${test.file}::${name}`;
    const use = (uses.get(key) ?? 0) + 1;
    uses.set(key, use);
    const id = use === 1 ? key : `${key} #${use}`;
    const { file, title, failure } = test;
    const isError = test.outcome === 'fail' && (name === '' || dependsOnAuthorsCode(test, files));
    const outcome = isError ? 'error' : test.outcome;
    const asserted = outcome === 'fail' && test.asserted;
    tests.set(id, { id, file, name, title, outcome, asserted, failure: failure && bounded(failure, clean) });
  }
  return tests;
}
