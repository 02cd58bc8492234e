import { quote } from 'shlex';
import type { HiddenRun } from '../../verdict/evidence.ts';
import { counted, named, quoted } from '../../verdict/ranking/phrases.ts';
import type { Task } from './task.ts';

function isPytestId(name: string): boolean {
  return /^[^-][^:]*\.py::/.test(name);
}

/** SWE-bench read its names from pytest's logs, and took a few other words for names, such as `[100%]`. */
export function strayNames(names: readonly string[]): string[] {
  return names.some(isPytestId) ? names.filter((name) => !isPytestId(name)) : [];
}

/** Runs the files that hold the named tests, if they are named the way that pytest does it. */
export function pytestCommand(names: readonly string[]): string | null {
  const ids = names.filter(isPytestId);
  if (ids.length === 0) return null;
  const files = new Set(ids.map((name) => name.slice(0, name.indexOf('::'))));
  return `python -m pytest ${[...files].map(quote).join(' ')}`;
}

/** SWE-bench read its names from logs, and cut each at the first space: `test_x[a b]` became `test_x[a`. */
function bothSpellings(ids: readonly string[]): Set<string> {
  return new Set(ids.flatMap((id) => [id, id.replace(/\s.*/s, '')]));
}

/**
 * The named tests that a run did not pass. Null when the names mean nothing to its runner, so the whole run decides.
 */
export function testsNotPassed(names: readonly string[], run: HiddenRun): string[] | null {
  const ids = names.filter(isPytestId);
  if (ids.length === 0) return null;
  const [passed, failed] = [bothSpellings(run.passed), bothSpellings(run.failed)];
  return ids.filter((name) => !passed.has(name) || failed.has(name));
}

/** A line for the launch, if some task has names that are skipped. */
export function strayNameNotes(tasks: readonly Pick<Task, 'name' | 'mustPass'>[]): string[] {
  const [first, ...others] = tasks.filter(({ mustPass }) => strayNames(mustPass).length > 0);
  if (!first) return [];
  const names = strayNames(first.mustPass);
  const elsewhere = others.length > 0 ? `, and such names in ${counted(others.length, 'more task')}` : '';
  return [
    `skipped what is not a test's name: ${named({ count: names.length, names })} in ${quoted(first.name)}${elsewhere}`,
  ];
}
