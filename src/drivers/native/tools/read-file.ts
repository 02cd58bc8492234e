import * as z from 'zod';
import { readExisting } from './files.ts';
import { defineTool } from './tool.ts';

const MAX_LINES = 2000;
const MAX_LINE_CHARS = 2000;
/** Git takes a file for binary in the same way. */
const BYTES_TO_SNIFF = 8000;

const position = z.coerce.number().int().min(1);
const input = z.object({
  path: z.string(),
  offset: z.coerce.number().int().default(1).describe('First line'),
  limit: position.default(MAX_LINES),
  column: position.default(1).describe('First character, for very long lines'),
});

export const readFile = defineTool({
  description: 'Read a text file. Each line starts with its number and a tab, which are not part of the file.',
  input,
  readOnly: true,
  async run(request, context) {
    const text = context.outputs.get(request.path) ?? asText(await readExisting(context.guards.readable(request.path)));
    return text === '' ? '(empty file)' : page(text, request, context.outputs.maxChars);
  },
});

function asText(bytes: Buffer): string {
  if (bytes.subarray(0, BYTES_TO_SNIFF).includes(0)) throw new Error(`this is a binary file of ${bytes.length} bytes`);
  return new TextDecoder().decode(bytes);
}

function page(text: string, { offset, limit, column }: z.infer<typeof input>, maxChars: number): string {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const first = Math.max(1, offset);
  if (first > lines.length) throw new Error(`the file has only ${lines.length} lines`);

  // A tenth is kept for the closing line, so that a page is never clipped.
  let room = maxChars * 0.9;
  const width = Math.min(MAX_LINE_CHARS, Math.floor(room / 2));
  const shown: string[] = [];
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    const end = column - 1 + width;
    const rest = line.length > end ? `[… the line goes on at column=${end + 1}]` : '';
    const numbered = `${first + shown.length}\t${line.slice(column - 1, end)}${rest}`;
    room -= numbered.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(numbered);
  }
  const next = first + shown.length;
  if (next <= lines.length) shown.push(`[lines ${first}-${next - 1} of ${lines.length}; read on with offset=${next}]`);
  return shown.join('\n');
}
