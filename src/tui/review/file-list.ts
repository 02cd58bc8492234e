import { counted } from '../../verdict/ranking/phrases.ts';
import type { FileChange } from '../../workspace/store.ts';
import type { App } from '../app.ts';
import { changeCounts } from '../race/scoreboard.ts';
import type { Block, Rect } from '../terminal/frame.ts';
import { type Line, span } from '../text/line.ts';
import { chosenLine, windowStart } from '../text/list.ts';
import { safeCode } from '../text/safe.ts';
import { clipStart, pad, widthOf } from '../text/width.ts';
import type { Theme } from '../theme/theme.ts';
import type { DiffPage } from './diff-page.ts';

/** The frame, the heading and the gap below it. */
const ROWS_AROUND = { above: 3, below: 1 };

function fileLine(change: FileChange, width: number, theme: Theme): Line {
  const style = { added: theme.good, deleted: theme.bad, modified: theme.warn, renamed: theme.accent }[change.status];
  const counts = change.binary ? [span('bin', theme.dim)] : changeCounts(change, theme);
  const room = width - widthOf(counts) - 3;
  const mark = span(`${change.status.charAt(0).toUpperCase()} `, style);
  return [mark, ...pad([span(clipStart(safeCode(change.path), room))], room + 1), ...counts];
}

export function fileList({ chrome, theme }: App, diff: DiffPage, title: string, rect: Rect): Block {
  const { x, y, width, height } = rect;
  const { changes, fileIndex } = diff;
  const room = Math.max(0, height - ROWS_AROUND.above - ROWS_AROUND.below);
  const start = windowStart(changes.length, fileIndex, room);
  const files = changes.slice(start, start + room).map((change, i) => {
    const line = fileLine(change, width - 4, theme);
    return start + i === fileIndex ? chosenLine(line, width - 4, theme) : line;
  });
  const head = [[span(title, theme.heading), span(` ${counted(changes.length, 'file')}`, theme.dim)]];
  return {
    x,
    y,
    width,
    rows: chrome?.sidebar({ width, height, border: theme.border, sections: { head, files } }) ?? [],
    onMouse: ({ action, y: row }) => {
      if (action === 'press') diff.showFile(start + row - ROWS_AROUND.above);
      else if (action !== 'drag') diff.showFile(fileIndex + (action === 'wheel-up' ? -1 : 1));
    },
  };
}
