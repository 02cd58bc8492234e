import { Lexer, type MarkedToken } from 'marked';
import type { Theme } from '../theme/theme.ts';
import { blend, type Line, overlay, type Style, span } from './line.ts';
import { wrap } from './wrap.ts';

const HAS_MARKUP = /[*_`[~\\]/;
const HEADING = /^#{1,6} +/;
const LIST_ITEM = /^( *)([-*+]|\d{1,4}[.)]) +/;
const QUOTE = /^> ?/;
const RULE = /^(?:-{3,}|\*{3,}|_{3,}) *$/;

function spansOf(token: MarkedToken, style: Style, theme: Theme): Line {
  const inside = (children: unknown[], over: Style): Line =>
    (children as MarkedToken[]).flatMap((child) => spansOf(child, blend(style, over), theme));
  switch (token.type) {
    case 'strong':
      // Agents write __init__ far more often than they mean bold by it.
      return token.raw.startsWith('_') ? [span(token.raw, style)] : inside(token.tokens, theme.strong);
    case 'em':
      return inside(token.tokens, theme.emphasis);
    case 'codespan':
      return [span(token.text, blend(style, theme.code))];
    case 'link':
      if (!token.raw.startsWith('[')) return [span(token.raw, blend(style, theme.link))];
      return [...inside(token.tokens, theme.link), span(` (${token.href})`, theme.dim)];
    case 'escape':
      return [span(token.text, style)];
    default:
      return [span(token.raw, style)];
  }
}

export function inline(text: string, theme: Theme): Line {
  if (!HAS_MARKUP.test(text)) return [span(text)];
  return (Lexer.lexInline(text) as MarkedToken[]).flatMap((token) => spansOf(token, '', theme));
}

/** One line of Markdown. Taking a line at a time is what lets a stream be drawn without reading it again. */
export function markdownLine(text: string, width: number, theme: Theme): Line[] {
  if (RULE.test(text)) return [[span('─'.repeat(width), theme.border)]];
  if (HEADING.test(text)) return wrap(overlay(inline(text.replace(HEADING, ''), theme), theme.heading), width);
  if (QUOTE.test(text)) {
    const bar = [span('▎ ', theme.border)];
    return wrap(inline(text.replace(QUOTE, ''), theme), width, { lead: bar, hang: bar });
  }
  const [item, indent = '', mark = ''] = text.match(LIST_ITEM) ?? [];
  if (!item) return wrap(inline(text, theme), width);
  const lead = [span(`${indent}${mark.length > 1 ? mark : '•'} `, theme.accent)];
  return wrap(inline(text.slice(item.length), theme), width, { lead });
}
