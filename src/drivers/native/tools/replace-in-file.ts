import { isUtf8 } from 'node:buffer';
import { runInNewContext } from 'node:vm';
import * as z from 'zod';
import { applyChange, readExisting, usesCrlf } from './files.ts';
import { defineTool } from './tool.ts';

const TIMEOUT_MS = 2000;

export const replaceInFile = defineTool({
  description:
    'Replace every match of a JavaScript regular expression in a file. ^ and $ match at each line; $1 is a group.',
  input: z.object({ path: z.string(), pattern: z.string().min(1), replacement: z.string() }),
  async run({ path: given, pattern, replacement }, context) {
    const path = context.guards.writable(given);
    const before = await readExisting(path);
    if (!isUtf8(before)) throw new Error(`${given} is not UTF-8; edit_file can change it without harm`);

    const [, mark = '', text = ''] = /^(\ufeff?)(.*)$/s.exec(String(before)) ?? [];
    const crlf = usesCrlf(text);
    const { count, result } = replaceAll(
      crlf ? text.replaceAll('\r\n', '\n') : text,
      new RegExp(pattern, 'gm'),
      replacement,
    );
    if (count === 0) throw new Error(`the pattern matches nothing in ${given}`);
    const after = Buffer.from(mark + (crlf ? result.replace(/\r?\n/g, '\r\n') : result));
    return applyChange(
      { path, before, after, output: `Replaced ${count} ${count === 1 ? 'match' : 'matches'} in ${given}` },
      context,
    );
  },
});

/** A pattern can backtrack almost without end, and only a script's time limit can interrupt it. */
function replaceAll(text: string, pattern: RegExp, replacement: string): { count: number; result: string } {
  const script = '({ count: text.match(pattern)?.length ?? 0, result: text.replace(pattern, replacement) })';
  return runInNewContext(script, { text, pattern, replacement }, { timeout: TIMEOUT_MS });
}
