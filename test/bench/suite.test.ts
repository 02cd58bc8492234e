import { truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { strayNameNotes, testsNotPassed } from '../../src/bench/suite/named-tests.ts';
import { readSuite, type Suite } from '../../src/bench/suite/read-suite.ts';
import type { Task } from '../../src/bench/suite/task.ts';
import { UsageError } from '../../src/events/errors.ts';
import { folderWith, writeFiles } from '../kit/files.ts';

const dir = folderWith({ 'billing/.keep': '', 'hidden/rounding/a.test.js': '' });

function suiteOf(name: string, text: string | Uint8Array, options = {}): Suite {
  writeFiles(dir, { [name]: text });
  return readSuite(join(dir, name), dirname(dir), options);
}

const TOML = `[[task]]
name   = "rounding"
repo   = "billing"
prompt = """fix
the rounding"""
check  = "npm test"
hidden_tests = "hidden/rounding"

[[task]]
name   = "remote"
repo   = "git@example.invalid:billing.git"
ref    = "v1.4"
prompt = "p"
`;

const ROW = {
  instance_id: 'acme__calc-7',
  repo: 'acme/calc',
  base_commit: 'abc123',
  problem_statement: 'It rounds wrongly.',
  patch: 'the answer',
  test_patch: 'diff',
  FAIL_TO_PASS: '["tests/test a.py::test_half[2.5]"]',
  PASS_TO_PASS: '["tests/test_b.py::TestB::test_whole"]',
};
const jsonl = (...rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

test('a TOML suite has paths from its own folder, and the flags fill only what a task leaves out', () => {
  expect(suiteOf('a.toml', TOML, { check: 'make check', timeout: 60 }).tasks).toMatchObject([
    { repo: join(dir, 'billing'), ref: 'HEAD', check: 'npm test', hiddenTests: join(dir, 'hidden/rounding') },
    { repo: 'git@example.invalid:billing.git', ref: 'v1.4', check: 'make check', timeoutS: 60 },
  ]);
});

test('the hidden tests of tasks that --only leaves out are still withheld', () => {
  const { tasks, withheld } = suiteOf('a.toml', TOML, { only: ['rem*'] });

  expect(tasks.map(({ name }) => name)).toEqual(['remote']);
  expect(withheld).toEqual([join(dir, 'a.toml'), join(dir, 'hidden/rounding')]);
});

test('a SWE-bench row becomes a task that does not hold its answer', () => {
  const [task] = suiteOf('a.jsonl', jsonl(ROW)).tasks;

  expect(task).toMatchObject({
    repo: 'https://github.com/acme/calc.git',
    check: "python -m pytest 'tests/test a.py' tests/test_b.py",
    mustPass: ['tests/test a.py::test_half[2.5]', 'tests/test_b.py::TestB::test_whole'],
  });
  expect(JSON.stringify(task)).not.toContain('the answer');
});

test("a word of pytest's log among the names is skipped with a note", () => {
  const { tasks } = suiteOf('a.jsonl', jsonl({ ...ROW, PASS_TO_PASS: ['[100%]', 'tests/test_b.py::test_whole'] }));
  const [{ check, mustPass }] = tasks as [Task];
  const passed = ['tests/test a.py::test_half[2.5]'];

  expect(check).toBe("python -m pytest 'tests/test a.py' tests/test_b.py");
  expect(testsNotPassed(mustPass, { state: 'passed', passed, failed: [] })).toEqual(['tests/test_b.py::test_whole']);
  expect(strayNameNotes(tasks)).toEqual([expect.stringContaining('"[100%]"')]);
});

test('files as people save them give the same tasks', () => {
  const windows = (text: string): string => `\ufeff\r\n${text.replaceAll('\n', '\r\n')}\r\n`;
  const { FAIL_TO_PASS, ...rest } = ROW;
  const { tasks } = suiteOf('a.jsonl', jsonl(ROW));

  expect(suiteOf('b.TOML', windows(TOML)).tasks).toEqual(suiteOf('a.toml', TOML).tasks);
  expect(suiteOf('b.JSONL', windows(jsonl(ROW))).tasks).toEqual(tasks);
  expect(suiteOf('b.json', JSON.stringify([ROW], null, 2)).tasks).toEqual(tasks);
  expect(suiteOf('b.jsonl', jsonl({ ...rest, fail_to_pass: JSON.parse(FAIL_TO_PASS) })).tasks).toEqual(tasks);
});

test.for([
  ['a.toml', TOML.replace('prompt = "p"', 'promt = "p"'), /line 13: unknown key "promt"/],
  ['a.toml', TOML.replace('"remote"', '"rounding"'), /line 10: an earlier task is also named "rounding"/],
  ['a.toml', TOML.replace('hidden/rounding', 'hidden/gone'), /line 7: hidden_tests is not a folder/],
  ['a.toml', '[task]\nname = "a"', /write \[\[task\]\]/],
  ['a.toml', `format = 2\n${TOML}`, /has format 2/],
  ['a.toml', '# nothing yet', /has no tasks/],
  ['a.jsonl', `${jsonl(ROW)}\n{"repo": `, /line 3: not valid JSON/],
  ['a.jsonl', jsonl({ ...ROW, base_commit: undefined }), /line 1: base_commit is missing/],
  ['a.jsonl', jsonl({ ...ROW, FAIL_TO_PASS: '[]' }), /FAIL_TO_PASS.* names no test/],
  [
    'a.jsonl',
    jsonl({ ...ROW, FAIL_TO_PASS: ['test_a (app.Tests)'], PASS_TO_PASS: [] }),
    /not named as pytest names them/,
  ],
  ['a.jsonl', jsonl({ ...ROW, FAIL_TO_PASS: ['[100%]'] }), /line 1: FAIL_TO_PASS names no test the way/],
  ['a.jsonl', Buffer.from(`\ufeff${jsonl(ROW)}`, 'utf16le'), /not UTF-8/],
] as const)('a faulty %s is refused with its cause (%#)', ([name, text, cause]) => {
  expect(() => suiteOf(name, text)).toThrow(cause);
});

test('a file past the size limit is refused unread', () => {
  writeFiles(dir, { 'huge.jsonl': '' });
  truncateSync(join(dir, 'huge.jsonl'), 2 ** 32);

  expect(() => readSuite(join(dir, 'huge.jsonl'), dir)).toThrow(/limit of 128 MiB/);
});

test('any prompt is read as it was written, and any JSON is a task or a usage error', () => {
  const prompts = fc.string({ unit: 'grapheme' }).filter((text) => text.trim() !== '');
  fc.assert(
    fc.property(prompts, fc.jsonValue(), fc.constantFrom(...Object.keys(ROW)), (prompt, junk, key) => {
      expect(suiteOf('p.toml', stringify({ task: [{ name: 'a', repo: '.', prompt }] })).tasks[0]?.prompt).toBe(prompt);
      try {
        suiteOf('p.jsonl', jsonl({ ...ROW, [key]: junk }));
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
  );
});
