import { UsageError } from '../../events/errors.ts';
import { MAX_TASK_BYTES, taskTooLong } from '../../lanes/race/task.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import type { CodeFlags } from './flags.ts';

/** The issue that `--issue` names, followed by the user's own words. */
export async function readTask(argument: string | undefined, flags: CodeFlags): Promise<string | undefined> {
  const own = await readOwnTask(argument, flags.print);
  if (flags.issue === undefined) return own;
  const { issueAsTask } = await import('./issue.ts');
  return [await issueAsTask(flags.issue, existingFolder(flags.workdir ?? '.')), own].filter(Boolean).join('\n\n');
}

/** The task from the argument, from `-p`, or with `-p -` from stdin. */
export async function readOwnTask(
  argument: string | undefined,
  print: string | undefined,
): Promise<string | undefined> {
  if (argument !== undefined && print !== undefined) {
    throw new UsageError('there are two tasks: one after -p and one on its own', ['give one, in quotes']);
  }
  if (print !== '-') return argument ?? print;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_TASK_BYTES) throw taskTooLong();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
