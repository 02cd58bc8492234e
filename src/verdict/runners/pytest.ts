import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { quote } from 'shlex';
import * as z from 'zod';
import type { Failure } from '../evidence.ts';
import type { CheckedFiles } from './checked-files.ts';
import { framesOf } from './frames.ts';
import { type Reported, type Runner, withFlags } from './runner.ts';

const REPORT = 'pytest.xml';
const ASSERTION = /^(assert\b|AssertionError\b|Failed\b)/;
const COMPARISON = /^(?:AssertionError: )?(?:assert (.+?) (?:==|is) (.+)|(.+?) != (.+))$/m;

const remarks = z
  .array(
    z.object({ message: z.string().default(''), '#text': z.string().default('') }).catch({ message: '', '#text': '' }),
  )
  .default([]);
const caseSchema = z.object({
  classname: z.string(),
  name: z.string(),
  failure: remarks,
  error: remarks,
  skipped: remarks,
});
const reportSchema = z.object({
  testsuites: z.object({ testsuite: z.object({ testcase: z.array(caseSchema.nullable().catch(null)).default([]) }) }),
});
type Case = z.infer<typeof caseSchema>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  htmlEntities: true,
  isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && /^(testcase|failure|error|skipped)$/.test(name),
});

function casesIn(xml: string): Case[] | null {
  try {
    return reportSchema.parse(parser.parse(xml)).testsuites.testsuite.testcase.filter((test) => test !== null);
  } catch {
    return null;
  }
}

/** JUnit has a test's place as `tests.test_sum.TestSum`, with no mark where the file ends and the classes begin. */
function placeOf(dotted: string, files: CheckedFiles): { file: string; classes: string[] } {
  const parts = dotted.split('.');
  for (let end = parts.length; end > 0; end--) {
    const [file] = files.endingIn(`${parts.slice(0, end).join('/')}.py`);
    if (file) return { file, classes: parts.slice(end) };
  }
  return { file: parts.join('/'), classes: [] };
}

function failureOf(message: string): Failure {
  const [, left, right, first, second] = COMPARISON.exec(message.slice(0, 2000)) ?? [];
  return { message, expected: right ?? second ?? null, actual: left ?? first ?? null };
}

function resultOf({ classname, name, failure, error, skipped }: Case, files: CheckedFiles): Reported {
  // A module that could not be collected has no class name, and its own path as its name.
  const { file, classes } = placeOf(classname || name, files);
  const test = classname
    ? { file, name: [...classes, name].join('::'), title: name.replace(/\[.*/s, '') }
    : { file, name: '', title: '' };
  const { message, '#text': trace = '' } = failure[0] ?? error[0] ?? {};
  if (message === undefined) return { ...test, outcome: skipped.length > 0 ? 'skip' : 'pass' };
  return {
    ...test,
    outcome: 'fail',
    asserted: ASSERTION.test(message),
    failure: failureOf(message),
    frames: framesOf(trace),
  };
}

export const pytest: Runner = {
  instrument: (launch, reportsDir) =>
    withFlags(
      launch,
      'PYTEST_ADDOPTS',
      `${quote(`--junitxml=${join(reportsDir, REPORT)}`)} --continue-on-collection-errors`,
    ),

  read({ reportsDir, files }) {
    const report = join(reportsDir, REPORT);
    const cases = existsSync(report) ? casesIn(readFileSync(report, 'utf8')) : null;
    return cases?.map((test) => resultOf(test, files)) ?? null;
  },

  foundNoTests: /\bno tests ran in /,
};
