/** The parameters of an SGR sequence, such as `1;36`. The empty style is the terminal's own. */
export type Style = string;

/** Text in one style. It holds no control characters. */
export interface Span {
  text: string;
  style: Style;
}

export type Line = Span[];

export function span(text: string, style: Style = ''): Span {
  return { text, style };
}

export function blend(under: Style, over: Style): Style {
  return under && over ? `${under};${over}` : under || over;
}

export function styled(text: string, style: Style): string {
  return style && text ? `\x1b[${style}m${text}\x1b[0m` : text;
}

/** The line as a terminal takes it. */
export function paint(line: Line): string {
  let painted = '';
  for (const { text, style } of line) painted += styled(text, style);
  return painted;
}

/** The reverse of `paint`, for rows that Ink has printed. */
export function parseRow(row: string): Line {
  let style = '';
  return [...row.matchAll(/\x1b\[([\d;]*)m|[^\x1b]+/g)].flatMap(([text, codes]) => {
    if (codes === undefined) return span(text, style);
    style = blend(style, codes);
    return [];
  });
}

export function textOf(line: Line): string {
  let all = '';
  for (const { text } of line) all += text;
  return all;
}

/** The part of a line between two offsets into its text. */
export function sliceLine(line: Line, from: number, to = Infinity): Line {
  const part: Line = [];
  let offset = 0;
  for (const { text, style } of line) {
    const piece = text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    if (piece) part.push({ text: piece, style });
    offset += text.length;
  }
  return part;
}

/** Lays a style over the text between two offsets, or over all of it. */
export function overlay(line: Line, over: Style, from = 0, to = Infinity): Line {
  const middle = sliceLine(line, from, to).map(({ text, style }) => span(text, blend(style, over)));
  return [...sliceLine(line, 0, from), ...middle, ...sliceLine(line, to)];
}

/** The lines that are not empty, with `between` between them. */
export function joinLines(lines: readonly Line[], between: Span): Line {
  return lines.filter((line) => textOf(line) !== '').flatMap((line, i) => (i > 0 ? [between, ...line] : line));
}
