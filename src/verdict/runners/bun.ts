// Bun's test runner, from its output. It loads no hook, and has one report file for however many starts.
import { without } from '../../process/environment.ts';
import type { CheckedFiles } from './checked-files.ts';
import { failureOf } from './comparison.ts';
import { framesOf } from './frames.ts';
import type { Reported, Runner } from './runner.ts';

const START = /^bun test v\d.*$/m;
/** After the last file, Bun repeats the tests that did not pass. */
const SUMMARY = /^(\d+ tests? (skipped|todo|failed):| +\d+ pass)$/m;
const FILE = /^(?:::group::)?(\S.*[._](?:test|spec)\.[cm]?[jt]sx?):$/m;
const RESULT = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/m;
const UNHANDLED = /^# Unhandled error between tests\n-+\n([\s\S]*?)^-+$/m;

function failedWith(log: string): Pick<Reported, 'outcome' | 'asserted' | 'failure' | 'frames'> {
  const message = /^(?:error|\w*Error): [\s\S]*?(?=^\s+at |$(?![\s\S]))/m.exec(log)?.[0] ?? log;
  const asserted = /^(error: expect\(|AssertionError)/.test(message);
  return { outcome: 'fail', asserted, failure: failureOf(message), frames: framesOf(log) };
}

function testsOfFile(file: string, text: string): Reported[] {
  const tests: Reported[] = [];
  const parts = text.split(RESULT);
  for (let at = 0; at + 2 < parts.length; at += 3) {
    const [log = '', status, name = ''] = parts.slice(at, at + 3);
    const test = { file, name, title: name.split(' > ').at(-1) ?? '' };
    if (status === 'fail') tests.push({ ...test, ...failedWith(log) });
    else tests.push({ ...test, outcome: status === 'pass' ? 'pass' : 'skip' });
  }
  const unhandled = UNHANDLED.exec(text)?.[1];
  return unhandled ? [...tests, { file, name: '', title: '', ...failedWith(unhandled) }] : tests;
}

function testsOfStart(text: string, files: CheckedFiles): Reported[] {
  const [, ...parts] = (text.split(SUMMARY)[0] ?? '').split(FILE);
  const tests = parts.flatMap((part, index) => (index % 2 ? testsOfFile(parts[index - 1] ?? '', part) : []));
  const found = files.findAll(tests.map(({ file, title }) => ({ path: file, title })));
  return tests.map((test, index) => ({ ...test, file: found[index] ?? test.file }));
}

export const bun: Runner = {
  // With one of these set, Bun takes its reader for an agent and names only the tests that fail.
  instrument: ({ command, env }) => ({ command, env: without(env, ['CLAUDECODE', 'AGENT', 'REPL_ID']) }),

  read({ output, files }) {
    const [, ...starts] = output.split(START);
    const reports = starts.map((text) => testsOfStart(text, files));
    // With `--dots` or `--only-failures` it counts tests that it does not name.
    const isQuiet = /^ +[1-9]\d* pass$/m.test(output) && !reports.flat().some(({ outcome }) => outcome === 'pass');
    return isQuiet ? [] : reports;
  },

  foundNoTests: /^(error: 0 test files matching|No tests found!|The following filters did not match any test files)/m,
};
