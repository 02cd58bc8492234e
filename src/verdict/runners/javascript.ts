import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { packageRoot } from '#root';
import { plainText } from '../../events/plain-text.ts';
import { framesOf } from './frames.ts';
import { type Aftermath, type Reported, type Runner, withFlags } from './runner.ts';

const HOOKS = join(packageRoot, 'src', 'verdict', 'runners', 'hooks');

const thrownSchema = z.object({
  assertion: z.boolean(),
  message: z.string().transform(plainText),
  expected: z.string().nullable(),
  actual: z.string().nullable(),
  stack: z.string().default(''),
});
const lineSchema = z.object({
  file: z.string(),
  titles: z.array(z.string()),
  status: z.enum(['pass', 'fail', 'error', 'skip']),
  thrown: thrownSchema.optional(),
});

function parseLine(line: string): z.infer<typeof lineSchema>[] {
  try {
    return [lineSchema.parse(JSON.parse(line))];
  } catch {
    // The last line of a run that was killed may be cut short.
    return [];
  }
}

/** A runner that is reached through `hooks/<name>.cjs`, which Node loads ahead of every program in the check. */
export function javascriptRunner(name: string): Runner {
  function read({ reportsDir, files }: Aftermath): Reported[] | null {
    const reports = readdirSync(reportsDir).filter((report) => report.startsWith(`${name}-`));
    if (reports.length === 0) return null;
    const lines = reports.flatMap((report) => readFileSync(join(reportsDir, report), 'utf8').split('\n'));
    return lines.flatMap(parseLine).map(({ file, titles, status, thrown }) => {
      const test = { file: files.fromRoot(file), name: titles.join(' > '), title: titles.at(-1) ?? '' };
      if (!thrown || status === 'skip') return { ...test, outcome: status };
      const { assertion, stack, ...failure } = thrown;
      return { ...test, outcome: status, asserted: assertion, failure, frames: framesOf(plainText(stack)) };
    });
  }

  return {
    instrument: ({ command, env }, reportsDir) =>
      withFlags(
        { command, env: { ...env, CHIMERA_REPORTS: reportsDir } },
        'NODE_OPTIONS',
        `--require ${JSON.stringify(join(HOOKS, `${name}.cjs`))}`,
      ),
    read,
  };
}
