import type { Report } from '../../lanes/report.ts';
import { describeDispute, disputeKind, disputeValues, matrixOf } from '../../report/race/cross-tests.ts';
import { checkAndCostLine, headline, opinionLine, ranked, remarks, summary } from '../../report/race/findings.ts';
import { isUnprovenWin } from '../../verdict/ranking/outcome.ts';
import type { Dispute, Verdict } from '../../verdict/verdict.ts';
import type { KeyMap } from '../keys/key-map.ts';
import { highlight, languageOf } from '../text/highlight.ts';
import { blend, type Line, type Style, span } from '../text/line.ts';
import { safeCode, safeLine, safeLines } from '../text/safe.ts';
import { table } from '../text/table.ts';
import { pad, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';
import { laneStyle, type Theme } from '../theme/theme.ts';

const VALUE_NAME_WIDTH = 11;
const MAX_NAME_WIDTH = 28;

export function verdictStyle(verdict: Verdict | null, theme: Theme): Style {
  const styles = { winner: theme.good, tie: theme.warn, none_passed: theme.bad, unverified: '' };
  return blend(theme.strong, isUnprovenWin(verdict) ? theme.warn : styles[verdict?.verdict ?? 'unverified']);
}

export function headlineRows(report: Report, width: number, theme: Theme): Line[] {
  const head = span(safeLine(headline(report)), verdictStyle(report.evidence, theme));
  return wrap([head, span(`  ${safeLine(summary(report))}`)], width);
}

/** Each lane, best first, with why it stands there. */
export function whyRows(report: Report, width: number, theme: Theme): Line[] {
  const lanes = ranked(report).map((lane) => {
    const style = laneStyle(theme, report.lanes.indexOf(lane));
    const rank = span(report.verdict === 'unverified' ? '' : `${lane.rank}. `, theme.dim);
    return { name: [rank, span(safeLine(`${lane.id} ${lane.label}`), style)], why: remarks(lane, report).join('; ') };
  });
  const nameWidth = Math.min(MAX_NAME_WIDTH, Math.max(...lanes.map(({ name }) => widthOf(name))));
  return lanes.flatMap(({ name, why }) =>
    wrap([span(safeLine(why))], width, { lead: [...pad(name, nameWidth), span('  ')] }),
  );
}

export function matrixRows(report: Report, width: number, theme: Theme): Line[] {
  const { head, rows, cells } = matrixOf(report);
  if (rows.length === 0) return [];
  const styles = { pass: theme.good, fail: theme.bad, 'n/a': theme.dim };
  const body = rows.map((row, y) =>
    row.map((text, x) => [span(safeLine(text), x === 0 ? '' : styles[cells[y]?.[x - 1]?.outcome ?? 'n/a'])]),
  );
  return table([head.map((text) => [span(safeLine(text), theme.dim)]), ...body], width);
}

export interface DisputeCard {
  dispute: Dispute;
  /** Such as `1 of 3`. */
  place: string;
  keys: KeyMap;
  /** Of each value and of the test's code. */
  maxLines: number;
}

/** The one question that the user is asked: is this test right? */
export function disputeRows({ dispute, place, keys, maxLines }: DisputeCard, width: number, theme: Theme): Line[] {
  const some = (lines: string[]): string[] => (lines.length > maxLines ? [...lines.slice(0, maxLines), '…'] : lines);
  const values = disputeValues(dispute).flatMap(([name, value], index, all) =>
    some(safeLines(value.trimEnd())).flatMap((line, i) => {
      const lead = pad([span(i === 0 ? safeLine(name) : '', theme.dim)], VALUE_NAME_WIDTH);
      return wrap([span(line, index < all.length - 1 ? theme.good : theme.bad)], width, { lead, atWords: false });
    }),
  );
  const bar = [span('▏ ', theme.border)];
  const code = some(dispute.code?.split(/\r?\n/) ?? []).flatMap((line) =>
    wrap(highlight(safeCode(line), languageOf(dispute.file), theme), width, { lead: bar, hang: bar, atWords: false }),
  );
  const ask = (['right', 'wrong'] as const).flatMap((answer) => [
    span(` ${keys.keysOf(`test_${answer}`)[0] ?? '(no key)'} `, blend(theme.accent, theme.selected)),
    span(` this test is ${answer}   `, theme.accent),
  ]);
  return [
    ...wrap([span(`${disputeKind(dispute)}${place}: `, theme.warn), span(safeLine(dispute.test), theme.strong)], width),
    ...wrap([span(safeLine(describeDispute(dispute)), theme.dim)], width),
    ...values,
    ...wrap(ask, width),
    ...code,
  ];
}

export function footnoteRows(report: Report, width: number, theme: Theme): Line[] {
  const aside = report.evidence?.setAside ?? [];
  const notes = [
    checkAndCostLine(report),
    aside.length > 0 ? `Set aside, red everywhere: ${aside.join(', ')}` : '',
    opinionLine(report),
  ];
  return notes.filter(Boolean).flatMap((note) => wrap([span(safeLine(note), theme.dim)], width));
}
