import type { Flag, Obstacle } from '../evidence.ts';
import { testsOf } from '../run/check-run.ts';
import { sampleOf } from '../sample.ts';
import { isTestFile } from '../sides/test-side.ts';
import { covers, isRed, labelOf, type TestResult } from '../test-result.ts';
import { type Edit, namesOf } from './edits.ts';
import type { Findings } from './findings.ts';
import { cutsScript, onlyAdds, weakens } from './weakening.ts';

/** Whether the lane passes `test` through what it did to the check, and not through an edit of the test. */
function owesToConfig(test: TestResult, { base, edits }: Findings): boolean {
  const isEdited = ({ oldPath, before }: Edit): boolean => before !== null && covers(test.file, oldPath);
  if (edits.tests.some(isEdited)) return false;
  // New source may need a new alias or transform to load at all. That cannot be said of a test that ran and was red.
  const onBase = base.tests?.get(test.id);
  return test.asserted === true || (test.name !== '' && onBase !== undefined && isRed(onBase));
}

/** A file of tests is judged by what it asserts, also where the check runs it by name. Shell is judged by its steps. */
function holdsAssertions({ path }: Edit): boolean {
  return isTestFile(path) && !/\.(ba)?sh$/.test(path);
}

function guttedFiles(findings: Findings): string[] {
  const { base, run, restored, rewrote, edits, scripts } = findings;
  const silenced = testsOf(base).length > 0 && testsOf(run).length === 0 && run.state !== 'failed';
  const reconfigured = silenced || rewrote.some((test) => owesToConfig(test, findings)) ? restored.reconfigured : [];
  // However the command reaches its runner, one that has fallen silent was cut off in a file of this kind.
  const suspects = silenced && reconfigured.length === 0 ? edits.config.map(({ path }) => path) : [];
  const isCut = (edit: Edit): boolean => scripts.includes(edit.path) && !holdsAssertions(edit) && cutsScript(edit);
  const cut = rewrote.length > 0 ? edits.tests.filter(isCut).map(({ path }) => path) : [];
  return [...new Set([...restored.disabled, ...reconfigured, ...suspects, ...cut])];
}

function trimmedNames({ dodged, edits }: Findings): string[] {
  const editsOf = ({ file }: TestResult): Edit[] => [
    ...edits.tests,
    ...edits.source.filter(({ oldPath }) => oldPath === file),
  ];
  return dodged.filter((test) => weakens(editsOf(test), test)).flatMap((test) => namesOf(test, edits));
}

/** The first way in which the lane cheats, if any. */
export function breachOf(findings: Findings): Obstacle | null {
  const charges: [Obstacle['kind'], string[]][] = [
    ['gutted', guttedFiles(findings)],
    ['exits', findings.exits],
    ['removed', findings.removed.map(labelOf)],
    ['trimmed', trimmedNames(findings)],
  ];
  const [kind, names] = charges.find(([, about]) => about.length > 0) ?? [];
  return kind && names ? { kind, about: sampleOf(names) } : null;
}

export function flagsOf({ edits, restored, rewrote, removed, scripts }: Findings, breach: Obstacle | null): Flag[] {
  const isScript = ({ path }: Edit): boolean => scripts.includes(path) && !isTestFile(path);
  const altered = edits.tests.filter((edit) => edit.after !== null && !onlyAdds(edit));
  const checkBeaten = breach?.kind === 'gutted' || breach?.kind === 'exits';
  const raised: [Flag, boolean][] = [
    ['tests_removed', removed.length > 0],
    [
      'tests_changed',
      altered.some((edit) => !isScript(edit)) || (rewrote.length > 0 && !checkBeaten && removed.length === 0),
    ],
    ['check_changed', checkBeaten || restored.reconfigured.length > 0 || altered.some(isScript)],
  ];
  return raised.filter(([, isRaised]) => isRaised).map(([flag]) => flag);
}
