import { existsSync } from 'node:fs';
import * as z from 'zod';
import { describeError, UsageError } from '../../events/errors.ts';
import { readTextFile } from '../../profiles/config/text-file.ts';
import { strayNames } from './named-tests.ts';
import { filled, isUrl, seconds, type Task, type TaskInFile } from './task.ts';

const MAX_MIB = 128;
const GITHUB_NAME = /^\w[\w.-]*\/[\w.-]+$/;

/** The published data sets hold each list as JSON inside a string; their exports often hold the list itself. */
const testNames = z.preprocess(
  (value) => {
    try {
      return typeof value === 'string' ? JSON.parse(value || '[]') : (value ?? []);
    } catch {
      return value;
    }
  },
  z.array(z.string(), 'must be a list of test names'),
);

/** Other fields are dropped here, and with them `patch` and `hints_text`, which give the answer away. */
const rowSchema = z.object({
  instance_id: filled,
  repo: filled,
  base_commit: filled,
  problem_statement: filled,
  test_patch: z.string(),
  fail_to_pass: testNames.refine((names) => names.length > 0, 'names no test, so doing nothing would solve the task'),
  pass_to_pass: testNames,
  check: filled.nullish(),
  setup: filled.nullish(),
  timeout: seconds.nullish(),
});

type SweBenchRow = z.infer<typeof rowSchema>;

function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${where}: not valid JSON: ${describeError(error)}`, ['each line is one whole task']);
  }
}

/** If every test to be fixed were skipped as a stray name, doing nothing would solve the task. */
function withTestToFix(row: SweBenchRow, where: string): SweBenchRow {
  const stray = new Set(strayNames([...row.fail_to_pass, ...row.pass_to_pass]));
  if (row.fail_to_pass.some((name) => !stray.has(name))) return row;
  throw new UsageError(`${where}: FAIL_TO_PASS names no test the way that PASS_TO_PASS does, as file.py::name`);
}

function parseRow(value: unknown, where: string): SweBenchRow {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new UsageError(`${where}: a task must be a JSON object`);
  }
  // SWE-bench writes FAIL_TO_PASS, and some of the data sets that follow it write fail_to_pass.
  const fields = Object.fromEntries(Object.entries(value).map(([key, field]) => [key.trim().toLowerCase(), field]));
  const parsed = rowSchema.safeParse(fields);
  if (parsed.success) return withTestToFix(parsed.data, where);
  const [issue] = parsed.error.issues;
  const key = String(issue?.path[0]);
  const name = key.endsWith('_to_pass') ? key.toUpperCase() : key;
  throw new UsageError(`${where}: ${name}${key in fields ? `: ${issue?.message}` : ' is missing'}`);
}

function toTask(row: SweBenchRow, locate: (path: string) => string): Task {
  const repo = row.repo.trim();
  const onGitHub = GITHUB_NAME.test(repo) && !existsSync(locate(repo));
  const url = onGitHub ? `https://github.com/${repo}.git` : repo;
  return {
    name: row.instance_id.trim(),
    repo: isUrl(url) ? url : locate(repo),
    ref: row.base_commit.trim(),
    subdir: '',
    prompt: row.problem_statement,
    check: row.check ?? null,
    setup: row.setup ?? null,
    timeoutS: row.timeout ?? null,
    hiddenTests: null,
    testPatch: row.test_patch.trim() === '' ? null : row.test_patch,
    mustPass: [...row.fail_to_pass, ...row.pass_to_pass],
  };
}

/** Reads tasks in the SWE-bench layout: one on each line, or all in one JSON array. */
export function readSweBench(path: string, locate: (path: string) => string): TaskInFile[] {
  const text = readTextFile(path, MAX_MIB);
  const read = (value: unknown, where: string): TaskInFile => ({
    task: toTask(parseRow(value, where), locate),
    where: () => where,
  });
  if (text.trimStart().startsWith('[')) {
    return (parseJson(text, path) as unknown[]).map((value, index) => read(value, `${path}, entry ${index + 1}`));
  }
  return text.split('\n').flatMap((line, index) => {
    const where = `${path}, line ${index + 1}`;
    return line.trim() === '' ? [] : read(parseJson(line, where), where);
  });
}
