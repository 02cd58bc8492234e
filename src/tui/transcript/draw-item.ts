import { counted } from '../../verdict/ranking/phrases.ts';
import type { DisplayOptions } from '../scroll/document.ts';
import { highlight } from '../text/highlight.ts';
import { type Line, type Style, span } from '../text/line.ts';
import { markdownLine } from '../text/markdown.ts';
import { markdownTable } from '../text/markdown-table.ts';
import { safeLine, safeLines } from '../text/safe.ts';
import { clip } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import type { Role, Theme } from '../theme/theme.ts';
import { type Detail, type ToolItem, type TranscriptItem, textOfItem } from './item.ts';

const CLICKED_TOOL_LINES = 200;
const TOOL_MARKS: Record<ToolItem['state'], [mark: string, role: Role]> = {
  running: ['●', 'accent'],
  succeeded: ['✓', 'good'],
  failed: ['✗', 'bad'],
  denied: ['✗ denied', 'warn'],
  unanswered: ['○', 'dim'],
};

function marked(mark: string, text: string, style: Style, width: number): Line[] {
  return safeLines(text).flatMap((line, i) =>
    wrap([span(line, style)], width, { lead: [span(i === 0 ? `${mark} ` : '  ', style)] }),
  );
}

function detailStyle(kind: Detail['kind'], line: string, theme: Theme): Style {
  if (kind === 'output') return '';
  if (kind === 'patch' && /^[+-]/.test(line)) return line.startsWith('+') ? theme.good : theme.bad;
  return theme.dim;
}

export function toolLine({ text, state }: ToolItem, theme: Theme): Line {
  const [mark, role] = TOOL_MARKS[state];
  const [name = ''] = text.split(' ', 1);
  return [span(`${mark} `, theme[role]), span(name, theme.strong), span(text.slice(name.length), theme.dim)];
}

function drawTool(item: ToolItem, width: number, { theme, toolLines }: DisplayOptions): Line[] {
  const head = clip(toolLine(item, theme), width);
  const limit = item.open ? Math.max(toolLines, CLICKED_TOOL_LINES) : toolLines;
  if (limit === 0) return [head];
  const bar = [span('  │ ', theme.border)];
  const body = item.details.flatMap(({ kind, text }) => {
    const all = safeLines(text);
    const shown = all.slice(0, limit).map((line) => span(line, detailStyle(kind, line, theme)));
    return all.length > limit ? [...shown, span(`… ${counted(all.length - limit, 'more line')}`, theme.dim)] : shown;
  });
  return [head, ...body.flatMap((line) => wrap([line], width, { lead: bar, hang: bar, atWords: false }))];
}

export function drawItem(item: TranscriptItem, width: number, display: DisplayOptions): Line[] {
  const { theme } = display;
  if (display.plain)
    return safeLines(textOfItem(item)).flatMap((line) => wrap([span(line)], width, { atWords: false }));
  const { text } = item;
  switch (item.kind) {
    case 'prose':
      return markdownLine(safeLine(text), width, theme);
    case 'table':
      return markdownTable(safeLines(text), width, theme);
    case 'code': {
      const bar = [span('▏ ', theme.border)];
      return wrap(highlight(safeLine(text), item.language, theme), width, { lead: bar, hang: bar, atWords: false });
    }
    case 'fence':
      return [];
    case 'gap':
      return [[]];
    case 'reasoning-head':
      return marked(display.reasoning ? '▾' : '▸', 'reasoning', theme.dim, width);
    case 'reasoning':
      return display.reasoning ? marked(' ', text, theme.dim, width) : [];
    case 'tool':
      return drawTool(item, width, display);
    case 'user':
      return marked('❯', text, theme.strong, width);
    case 'note':
      return marked('·', text, theme.dim, width);
    case 'success':
      return marked('■', text, theme.good, width);
    case 'warning':
      return marked('■', text, theme.warn, width);
    case 'error':
      return marked('✗', text, theme.bad, width);
  }
}
