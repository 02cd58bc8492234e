import * as z from 'zod';
import { editExactly } from './exact-edit.ts';
import { applyChange, readBytes, readExisting, usesCrlf } from './files.ts';
import { defineTool } from './tool.ts';

export const editFile = defineTool({
  description:
    'Replace old_string with new_string. old_string must occur exactly once in the file, whitespace included.',
  input: z.object({ path: z.string(), old_string: z.string().min(1), new_string: z.string() }),
  async run({ path: given, old_string, new_string }, context) {
    if (old_string === new_string) throw new Error('old_string and new_string are the same');
    const path = context.guards.writable(given);
    const before = await readExisting(path);
    const { after, line } = editExactly(before, old_string, new_string);
    return applyChange({ path, before, after, output: `Edited ${given} at line ${line}` }, context);
  },
});

export const writeFile = defineTool({
  description: 'Create a file, with its folders, or replace all of one. For part of a file, use edit_file.',
  input: z.object({ path: z.string(), content: z.string() }),
  async run({ path: given, content }, context) {
    const path = context.guards.writable(given);
    const before = await readBytes(path);
    const keepCrlf = usesCrlf(String(before ?? ''));
    const after = Buffer.from(keepCrlf ? content.replace(/\r?\n/g, '\r\n') : content);
    const output = `${before ? 'Replaced' : 'Created'} ${given}${keepCrlf ? ', keeping its CRLF line endings' : ''}`;
    return applyChange({ path, before, after, output }, context);
  },
});
