import { UsageError } from '../../events/errors.ts';
import { MAX_TASK_BYTES, taskTooLong } from '../../lanes/race/task.ts';

/** The task from the argument, from `-p`, or with `-p -` from stdin. */
export async function readTask(argument: string | undefined, print: string | undefined): Promise<string | undefined> {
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
