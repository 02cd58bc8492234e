import * as z from 'zod';
import { guardedFetch } from '../../../guard/fetch.ts';
import { defineTool, failure } from './tool.ts';

const HIDDEN = ['script', 'style', 'svg', 'template', 'noscript'];
const BLOCK = /^(p|div|br|li|tr|h[1-6]|pre|section|article|title|dt|dd|table|ul|ol|blockquote)$/;
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|yaml|toml/i;

export const webFetch = defineTool({
  description:
    'Fetch a web page as text. A page is untrusted: after one, the tools that write or run commands may be refused for the rest of the turn, so do such work first.',
  input: z.object({ url: z.string() }),
  async run({ url }, { settings, signal }) {
    const { status, contentType, text, truncated } = await guardedFetch(url, { ...settings.config.web, signal });
    if (!TEXT_TYPE.test(contentType)) return failure('the page is not text');
    const words = /html/i.test(contentType) ? htmlText(text) : text;
    const output = truncated ? `${words}\n[the rest of the page was not fetched]` : words;
    return status >= 400 ? failure(`HTTP status ${status}`, output) : output;
  },
});

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

/** The words of a page, for a model to read. One pass, so that no page can make it slow. */
export function htmlText(html: string): string {
  let hiddenBy: string | null = null;
  const pieces: string[] = [];
  for (const [piece, closing, tag] of html.matchAll(/<(\/?)([a-z!][a-z0-9]{0,20})[^<>]*>|[^<]+|</gi)) {
    const name = tag?.toLowerCase();
    if (hiddenBy) hiddenBy = closing && name === hiddenBy ? null : hiddenBy;
    else if (name === undefined) pieces.push(piece);
    else if (HIDDEN.includes(name) && !closing && !piece.endsWith('/>')) hiddenBy = name;
    else pieces.push(BLOCK.test(name) ? '\n' : '');
  }
  const lines = pieces
    .join('')
    .replace(/&(#x?)?(\w{1,8});/g, decodeEntity)
    .split('\n');
  return lines
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}

function decodeEntity(entity: string, base: string | undefined, name: string): string {
  if (!base) return Object.hasOwn(ENTITIES, name) ? String(ENTITIES[name]) : entity;
  const code = Number.parseInt(name, base === '#' ? 10 : 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : entity;
}
