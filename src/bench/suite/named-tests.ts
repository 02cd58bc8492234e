import { quote } from 'shlex';
import type { HiddenRun } from '../../verdict/evidence.ts';

function arePytestIds(names: readonly string[]): boolean {
  return names.length > 0 && names.every((name) => /^[^-][^:]*\.py::/.test(name));
}

/** Runs the files that hold the named tests, if they are named the way that pytest does it. */
export function pytestCommand(names: readonly string[]): string | null {
  if (!arePytestIds(names)) return null;
  const files = new Set(names.map((name) => name.slice(0, name.indexOf('::'))));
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
  if (!arePytestIds(names)) return null;
  const [passed, failed] = [bothSpellings(run.passed), bothSpellings(run.failed)];
  return names.filter((name) => !passed.has(name) || failed.has(name));
}
