import type { Report } from '../../lanes/report.ts';
import type { MatrixCell } from '../../verdict/evidence.ts';
import { listed } from '../../verdict/ranking/phrases.ts';
import type { Dispute } from '../../verdict/verdict.ts';
import type { Grid } from '../grid.ts';
import { DASH } from '../words.ts';

export interface Matrix extends Grid {
  /** Lined up with `rows`, less their first column. */
  cells: (MatrixCell | undefined)[][];
}

function cellText(cell: MatrixCell | undefined): string {
  if (!cell) return DASH;
  const total = cell.passed + cell.failed + cell.na;
  if (cell.outcome === 'n/a' || total === 0) return cell.outcome;
  return cell.outcome === 'pass' ? `pass ${cell.passed} of ${total}` : `FAIL ${cell.failed} of ${total}`;
}

/** Each lane's code, a row, against each lane's tests, a column. */
export function matrixOf({ evidence, lanes }: Report): Matrix {
  const all = evidence?.matrix ?? [];
  const sources = lanes.filter(({ id }) => all.some((cell) => cell.source === id));
  const authors = lanes.filter(({ id }) => all.some((cell) => cell.tests === id));
  const cells = sources.map((source) =>
    authors.map((author) => all.find((cell) => cell.source === source.id && cell.tests === author.id)),
  );
  return {
    head: ['Cross-tests', ...authors.map(({ id }) => `${id}'s tests`)],
    rows: sources.map(({ id }, row) => [`${id}'s code`, ...(cells[row] ?? []).map(cellText)]),
    right: [],
    flexible: 0,
    cells,
  };
}

export function describeDispute({ file, author, passes, fails, answer }: Dispute): string {
  const ruling = answer ? ` You marked it ${answer}.` : '';
  return `${author} has it in ${file}. It passes on ${listed(passes)} and fails on ${listed(fails)}.${ruling}`;
}

/** What the test wanted and what it got; failing that, the runner's own words. */
export function disputeValues({ expected, actual, message, fails }: Dispute): [name: string, value: string][] {
  if (expected === null || actual === null) return [[`on ${fails[0]}`, message]];
  return [
    ['expected', expected],
    [`${fails[0]} gives`, actual],
  ];
}
