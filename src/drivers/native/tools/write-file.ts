import * as z from 'zod';
import { applyChange, readBytes, usesCrlf } from './files.ts';
import { defineTool } from './tool.ts';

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
