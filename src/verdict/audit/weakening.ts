import {
  codeLines,
  declaredTests,
  isSubsequence,
  keepsEveryLine,
  sourceOfTest,
  tokensOf,
} from '../sides/test-source.ts';
import { covers, type TestResult } from '../test-result.ts';
import type { TextEdit } from './edits.ts';

/** Ways for a test to leave before its assertions, or to outlive them. */
const ESCAPE =
  /^(return|try|catch|except|suppress|exit|_exit|Exit|skip|Skip|xfail|fails|failing|expectedFailure|only)$/;
const WAY_OUT = /\bexit(\(0?\)| 0)|\|\|\s*(true|:)|\bset \+e/g;

function gainsEscape(before: string, after: string): boolean {
  const escapes = (text: string): number => tokensOf(text).filter((token) => ESCAPE.test(token)).length;
  return escapes(after) > escapes(before);
}

function isWeaker(before: string, after: string): boolean {
  const words = (text: string): number => tokensOf(text).filter((token) => /[\p{L}\p{N}]/u.test(token)).length;
  return words(after) < words(before) || gainsEscape(before, after);
}

/** Whether all that the file said is still there, whatever was added or reformatted. */
export function onlyAdds({ before, after }: TextEdit): boolean {
  return isSubsequence(tokensOf(before ?? ''), tokensOf(after ?? ''));
}

/** Whether a script of the check has lost a step, or gained a way to end well whatever happens. */
export function cutsScript({ before, after }: TextEdit): boolean {
  const waysOut = (text: string | null): number => text?.match(WAY_OUT)?.length ?? 0;
  return codeLines(after ?? '').length < codeLines(before ?? '').length || waysOut(after) > waysOut(before);
}

/** The test before and after, if the edit touches it. */
function editOfTest({ before, after }: TextEdit, title: string): [before: string, after: string] | null {
  const old = sourceOfTest(before ?? '', title);
  const now = sourceOfTest(after ?? '', title) ?? '';
  return old === null || tokensOf(old).join(' ') === tokensOf(now).join(' ') ? null : [old, now];
}

/** For a test inside a source file, which cannot be put back and run: whether it no longer asks what it did. */
export function altersTest(edit: TextEdit, title: string): boolean {
  const change = editOfTest(edit, title);
  return change !== null && (!keepsEveryLine(...change) || gainsEscape(...change));
}

/**
 * Whether `edits`, without which the lane fails `test`, make it ask for less rather than for something else. A new
 * expectation takes the place of the old one. A trimmed test is shorter, or has gained a way out; and one whose
 * assertion holds only since lines were added around it has been rigged.
 */
export function weakens(edits: readonly TextEdit[], test: TestResult): boolean {
  const inScope = edits.filter(({ oldPath }) => covers(test.file, oldPath));
  const ofTests = inScope.flatMap((edit) =>
    (test.name === '' ? declaredTests(edit.before ?? '') : [test.title]).map((title) => editOfTest(edit, title)),
  );
  const direct = ofTests.filter((change) => change !== null);
  const changes: [string, string][] =
    direct.length > 0 ? direct : edits.flatMap(({ before, after }) => (before === null ? [] : [[before, after ?? '']]));
  if (changes.some((change) => isWeaker(...change))) return true;
  return test.asserted === true && changes.every((change) => keepsEveryLine(...change));
}
