import { html, raw } from 'hono/html';
import { showControls } from '../events/plain-text.ts';
import type { Grid } from './grid.ts';
import { PAGE_STYLE } from './page-style.ts';

/** Made only by `html`, which escapes every string that it is given. */
export type Markup = ReturnType<typeof html>;

/** One file that needs nothing else. Its policy forbids scripts and requests, in case an escape is ever missed. */
export function page(title: string, body: Markup): string {
  const document = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(PAGE_STYLE)}</style>
</head>
<body>
${body}
</body>
</html>
`;
  return showControls(String(document).replaceAll('\r\n', '\n'));
}

/** Text in which backticks mark code, as in Chimera's own sentences and an agent's answer. */
export function withCode(text: string): Markup {
  const parts = text.split(/^```.*\n((?:(?!```).*\n)*)```$|`([^`\n]+)`/m);
  return html`${parts.map((part, at) => (at % 3 === 0 || !part ? part : html`<code>${part}</code>`))}`;
}

/** `toneOf` gives a cell its colour, as a class. */
export function gridHtml({ head, rows, right }: Grid, toneOf?: (row: number, column: number) => string): Markup {
  const align = (column: number): string => (right.includes(column) ? 'right' : '');
  const line = (cells: string[], row: number): Markup =>
    html`<tr>${cells.map((cell, column) => html`<td class="${toneOf?.(row, column) || align(column)}">${cell}</td>`)}</tr>\n`;
  return html`<div class="scroll"><table>
<thead><tr>${head.map((cell, column) => html`<th class="${align(column)}">${cell}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody>
</table></div>`;
}
