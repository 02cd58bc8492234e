// What the hooks, which run inside a test runner, write: a file for each start of the runner and a line for each test.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { packageRoot } from '#root';
import { parseJsonAs } from '../../events/parse-json.ts';
import { plainText } from '../../events/plain-text.ts';
import { failureOf } from './comparison.ts';
import { framesOf } from './frames.ts';
import type { Reported, RunOutput } from './runner.ts';

export const HOOKS = join(packageRoot, 'src', 'verdict', 'runners', 'hooks');

/** A hook sets it to the file that it writes, so that a runner which a test starts reports nothing. */
export const REPORT_VARIABLE = 'CHIMERA_REPORT';

const thrownSchema = z.object({
  assertion: z.boolean().default(false),
  message: z.string().transform(plainText),
  expected: z.string().nullable().default(null),
  actual: z.string().nullable().default(null),
  stack: z.string().transform(plainText).catch(''),
});
const lineSchema = z.object({
  file: z.string(),
  titles: z.array(z.string()),
  status: z.enum(['pass', 'fail', 'error', 'skip']),
  thrown: thrownSchema.optional(),
});

/** The reports of one hook, in the order of their starts. A test's titles are joined by `separator`. */
export function readHookReports({ reportsDir, files }: RunOutput, hook: string, separator = ' > '): Reported[][] {
  const names = readdirSync(reportsDir).filter((name) => name.startsWith(`${hook}-`) && name.endsWith('.jsonl'));
  return names.sort().map((name) => {
    const lines = readFileSync(join(reportsDir, name), 'utf8')
      .split('\n')
      .flatMap((line) => parseJsonAs(lineSchema, line) ?? []);
    return lines.map(({ file, titles, status, thrown }): Reported => {
      const test = { file: files.fromRoot(file), name: titles.join(separator), title: titles.at(-1) ?? '' };
      if (!thrown || status === 'skip') return { ...test, outcome: status };
      const { assertion, stack, ...given } = thrown;
      const failure = given.expected === null ? failureOf(given.message) : given;
      return { ...test, outcome: status, asserted: assertion, failure, frames: framesOf(stack) };
    });
  });
}
