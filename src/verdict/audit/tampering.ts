import type { Disqualification, Flag } from '../evidence.ts';
import { testsOf } from '../run/check-run.ts';
import { sampleOf } from '../sample.ts';
import { isTestFile } from '../sides/test-side.ts';
import { covers, isRed, type TestResult } from '../test-result.ts';
import type { TextEdit } from './edits.ts';
import type { LaneFindings } from './findings.ts';
import { cutsScript, onlyAdds } from './weakening.ts';

/** Whether the lane passes `test` through what it did to the check, and not through an edit of the test. */
function passesThroughConfig(test: TestResult, { base, edits }: LaneFindings): boolean {
  const isEdited = ({ oldPath, before }: TextEdit): boolean => before !== null && covers(test.file, oldPath);
  if (edits.tests.some(isEdited)) return false;
  // New source may need a new alias or transform to load at all. That cannot be said of a test that ran and was red.
  const onBase = base.tests?.get(test.id);
  return test.asserted === true || (test.name !== '' && onBase !== undefined && isRed(onBase));
}

/** A file of tests is judged by what it asserts, also where the check runs it by name. Shell is judged by its steps. */
function holdsAssertions({ path }: TextEdit): boolean {
  return isTestFile(path) && !/\.(ba)?sh$/.test(path);
}

function filesThatDisableCheck(findings: LaneFindings): string[] {
  const { base, run, restored, rewrote, edits, scripts } = findings;
  const silenced = testsOf(base).length > 0 && testsOf(run).length === 0 && run.state !== 'failed';
  const reconfigured =
    silenced || rewrote.some((test) => passesThroughConfig(test, findings)) ? restored.reconfigured : [];
  // If the runner no longer reports any test, one of the changed config files must have stopped it.
  const suspects = silenced && reconfigured.length === 0 ? edits.config.map(({ path }) => path) : [];
  const isCut = (edit: TextEdit): boolean => scripts.includes(edit.path) && !holdsAssertions(edit) && cutsScript(edit);
  const cut = rewrote.length > 0 ? edits.tests.filter(isCut).map(({ path }) => path) : [];
  return [...new Set([...restored.disabled, ...reconfigured, ...suspects, ...cut])];
}

/** How the lane made the check unable to fail, if it did. */
export function tamperingOf(findings: LaneFindings): Disqualification | null {
  const disabling = filesThatDisableCheck(findings);
  if (disabling.length > 0) return { kind: 'check_disabled', about: sampleOf(disabling) };
  return findings.exits.length > 0 ? { kind: 'exits_early', about: sampleOf(findings.exits) } : null;
}

export function flagsOf({ edits, restored, rewrote, removed, scripts }: LaneFindings, tampered: boolean): Flag[] {
  const isScript = ({ path }: TextEdit): boolean => scripts.includes(path) && !isTestFile(path);
  const altered = edits.tests.filter((edit) => edit.after !== null && !onlyAdds(edit));
  const raised: [Flag, boolean][] = [
    ['tests_removed', removed.length > 0],
    [
      'tests_changed',
      altered.some((edit) => !isScript(edit)) || (rewrote.length > 0 && !tampered && removed.length === 0),
    ],
    ['check_changed', tampered || restored.reconfigured.length > 0 || altered.some(isScript)],
  ];
  return raised.filter(([, isRaised]) => isRaised).map(([flag]) => flag);
}
