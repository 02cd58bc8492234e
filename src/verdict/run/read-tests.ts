import type { Failure } from '../evidence.ts';
import { needsItsAuthor } from '../runners/author-only.ts';
import { RUNNERS } from '../runners/registry.ts';
import type { Aftermath } from '../runners/runner.ts';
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

/** What every runner reported, by id. Tests of one file that share a name are told apart by their order. */
export function readTests(aftermath: Aftermath, clean: Clean): Map<string, TestResult> | null {
  const reports = RUNNERS.map((runner) => runner.read(aftermath)).filter((report) => report !== null);
  if (reports.length === 0) return null;
  const tests = new Map<string, TestResult>();
  const uses = new Map<string, number>();
  // Files end in whatever order the machine's load gives.
  for (const test of reports.flat().sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))) {
    const name = clean(test.name);
    const key = `${test.file}::${name}`;
    const use = (uses.get(key) ?? 0) + 1;
    uses.set(key, use);
    const id = use === 1 ? key : `${key} #${use}`;
    const { file, title, failure } = test;
    const isError = test.outcome === 'fail' && (name === '' || needsItsAuthor(test, aftermath.files));
    const outcome = isError ? 'error' : test.outcome;
    const asserted = outcome === 'fail' && test.asserted;
    tests.set(id, { id, file, name, title, outcome, asserted, failure: failure && bounded(failure, clean) });
  }
  return tests;
}
