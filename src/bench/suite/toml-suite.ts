import { existsSync, statSync } from 'node:fs';
import * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { readTextFile } from '../../profiles/config/text-file.ts';
import { TomlFile } from '../../profiles/config/toml-file.ts';
import { filled, isUrl, seconds, type TaskInFile } from './task.ts';

export const SUITE_FORMAT = 1;
const MAX_MIB = 8;

const entrySchema = z.strictObject({
  name: filled,
  repo: filled,
  ref: filled.default('HEAD'),
  prompt: filled,
  check: filled.optional(),
  setup: filled.optional(),
  timeout: seconds.optional(),
  hidden_tests: filled.optional(),
});

const suiteSchema = z.strictObject({ format: z.int().optional(), task: z.array(z.unknown()).default([]) });

export type SuiteEntry = z.input<typeof entrySchema>;

/** `locate` turns a path as the file spells it into an absolute one. */
export function readTomlSuite(path: string, locate: (path: string) => string): TaskInFile[] {
  // TOML keeps a CRLF inside a long string, where it would change a prompt and break a command.
  const file = new TomlFile(path, readTextFile(path, MAX_MIB).replaceAll('\r\n', '\n'));
  if (Number(file.data.format) > SUITE_FORMAT) {
    throw new UsageError(`${path} has format ${file.data.format}, and this Chimera reads up to ${SUITE_FORMAT}`, [
      'upgrade Chimera to run it',
    ]);
  }
  if (file.data.task !== undefined && !Array.isArray(file.data.task)) {
    throw new UsageError(`${file.where(['task'])}: write [[task]], with two brackets, above each task`);
  }

  return file.read(suiteSchema).task.map((_, index) => {
    const entry = file.read(entrySchema, ['task', index]);
    const folder = (key: string, typed: string): string => {
      const found = locate(typed);
      if (existsSync(found) && statSync(found).isDirectory()) return found;
      throw new UsageError(`${file.where(['task', index, key])}: ${key} is not a folder: ${found}`, [
        'a path starts from the folder of the suite file, and its separator is /',
      ]);
    };
    const repo = entry.repo.trim();
    return {
      where: () => file.where(['task', index, 'name']),
      task: {
        name: entry.name.trim(),
        repo: isUrl(repo) ? repo : folder('repo', repo),
        ref: entry.ref.trim(),
        subdir: '',
        prompt: entry.prompt,
        check: entry.check ?? null,
        setup: entry.setup ?? null,
        timeoutS: entry.timeout ?? null,
        hiddenTests: entry.hidden_tests ? folder('hidden_tests', entry.hidden_tests.trim()) : null,
        testPatch: null,
        mustPass: [],
      },
    };
  });
}
