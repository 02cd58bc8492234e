import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import * as z from 'zod';
import { isCode, isTestSide } from '../sides/test-side.ts';
import { type CheckedFiles, stemOf } from './checked-files.ts';
import { failureOf } from './comparison.ts';
import { framesOf } from './frames.ts';
import type { Reported } from './runner.ts';

const ASSERTION = /^(assert\b|Failed\b|[\w.:\\]*(Assert|Comparison|Expectation)\w*)/;

const text = z.string().catch('');
/** An element with no attributes is parsed as its text. */
const remark = z.preprocess(
  (value) => (typeof value === 'string' ? { '#text': value } : value),
  z.object({ '@message': text, '@type': text, '#text': text }),
);
const remarks = z.array(remark).catch([]);
const caseSchema = z.object({
  '@name': text,
  '@classname': text,
  '@file': text,
  '@status': text,
  failure: remarks,
  error: remarks,
  skipped: remarks,
});
const suiteSchema = z.object({
  '@name': text,
  '@file': text,
  testcase: z.array(z.unknown()).catch([]),
  testsuite: z.array(z.unknown()).catch([]),
  testsuites: z.array(z.unknown()).catch([]),
});
type Case = z.infer<typeof caseSchema> & { suite: string };

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  htmlEntities: true,
  parseTagValue: false,
  isArray: (name) => /^(testsuites?|testcase|failure|error|skipped)$/.test(name),
});

function casesIn(element: unknown, outerFile = ''): Case[] {
  const suite = suiteSchema.safeParse(element).data;
  if (!suite) return [];
  const file = suite['@file'] || outerFile;
  const own = suite.testcase.flatMap((each) => caseSchema.safeParse(each).data ?? []);
  return [
    ...own.map((test) => ({ ...test, '@file': test['@file'] || file, suite: suite['@name'] })),
    ...[...suite.testsuites, ...suite.testsuite].flatMap((inner) => casesIn(inner, file)),
  ];
}

interface TestLocation {
  /** The end of its file's path. */
  path: string;
  classes: string[];
}

/** A class is named as `tests.test_sum.TestSum` or `shop.SumTest$Inner`, with no mark where its file's name ends. */
function locateClass(dotted: string, files: CheckedFiles): TestLocation | null {
  const parts = dotted.split(/[.$\\+]|::/);
  // C# and Kotlin need not keep a package in folders of its name, so the file's name alone is tried second.
  for (const isWhole of [true, false]) {
    for (let end = parts.length; end > 0; end--) {
      const tail = parts.slice(isWhole ? 0 : end - 1, end).join('/');
      const holdsTests = (file: string): boolean => (isWhole && file.endsWith('.py')) || isTestSide(file);
      const candidates = files.withStem(parts[end - 1] ?? '').filter(holdsTests);
      const matches = candidates.filter((file) => `/${file}`.endsWith(`/${tail}${posix.extname(file)}`));
      const file = matches.find(isCode) ?? matches[0];
      if (file) return { path: tail + posix.extname(file), classes: parts.slice(end) };
    }
  }
  return null;
}

function locate(test: Case, files: CheckedFiles): TestLocation | null {
  const { '@classname': classname, suite } = test;
  // pytest's `file` is where a test is defined, which for an inherited test is not where it was collected.
  const named = [test['@file'].endsWith('.py') ? '' : test['@file'], classname, suite];
  const path = named.find((each) => each.includes('.') && files.find(each));
  if (!path) return locateClass(classname, files) ?? locateClass(suite, files);
  const isRedundant = classname === '' || classname === path || classname.endsWith(stemOf(path));
  return { path, classes: isRedundant ? [] : [classname] };
}

function outcomeOf(test: Case): Pick<Reported, 'outcome' | 'asserted' | 'failure' | 'frames'> {
  const [wrong] = [...test.failure, ...test.error];
  if (!wrong)
    return { outcome: test.skipped.length > 0 || /notrun|disabled|skip/.test(test['@status']) ? 'skip' : 'pass' };
  const { '@type': type, '@message': said, '#text': trace } = wrong;
  const words = said || trace;
  const message = words.startsWith(type) ? words : `${type}: ${words}`;
  return { outcome: 'fail', asserted: ASSERTION.test(message), failure: failureOf(message), frames: framesOf(trace) };
}

function resultOf(test: Case, files: CheckedFiles): Reported {
  const { '@name': name, '@classname': classname } = test;
  const result = outcomeOf(test);
  // A module that pytest could not collect has no class name, and its own path as its name.
  const module = classname === '' && result.outcome !== 'pass' ? locateClass(name, files) : null;
  if (module?.classes.length === 0) return { file: module.path, name: '', title: '', ...result };
  const title = /^\w+(?=[[(])/.exec(name)?.[0] ?? name;
  const { path, classes } = locate(test, files) ?? { path: classname || test.suite, classes: [] };
  return { file: path, name: [...classes, name].join('::'), title, ...result };
}

/** The tests of one JUnit report. Null when the text is none, or was cut short. */
export function readJunitXml(xml: string, files: CheckedFiles): Reported[] | null {
  let document: Record<string, unknown>;
  try {
    document = parser.parse(xml.trim(), true);
  } catch {
    return null;
  }
  if (!document.testsuites && !document.testsuite) return null;
  const tests = casesIn(document).map((test) => resultOf(test, files));
  const found = files.findAll(tests.map(({ file, title }) => ({ path: file, title })));
  return tests.map((test, index) => ({ ...test, file: found[index] ?? test.file }));
}
