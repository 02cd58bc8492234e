import type { Report } from '../../lanes/results/report.ts';
import type { MatrixCell } from '../../verdict/evidence.ts';
import { listed } from '../../verdict/ranking/phrases.ts';
import { BASE, type Dispute } from '../../verdict/verdict.ts';
import type { Grid } from '../grid.ts';
import { DASH } from '../words.ts';
import { describeProbe, groupedOutputs } from './probes.ts';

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

const CHANGES = { removed: 'removed or skipped', weakened: 'weakened', rewrote: 'rewrote' };

/** A lane's test is disputed by the rivals that fail it. A test of the base is put in question by a lane's edit. */
export function disputeKind({ author, probe }: Dispute): string {
  if (probe) return 'Probe';
  return author === BASE ? 'Test in question' : 'Disputed test';
}

export function describeDispute(dispute: Dispute): string {
  const { file, author, changedBy, passes, fails, answer, probe, calledOutdated } = dispute;
  const outcomes = listed(
    [passes.length > 0 && `passes on ${listed(passes)}`, fails.length > 0 && `fails on ${listed(fails)}`].filter(
      (outcome) => typeof outcome === 'string',
    ),
  );
  const answered = answer && `You marked it ${answer}.`;
  if (probe) return [describeProbe(probe, author), `It ${outcomes}.`, answered].join(' ').trim();
  if (author !== BASE) return [`${author} has it in ${file}. It ${outcomes}.`, answered].join(' ').trim();
  const changes = Object.entries(CHANGES).flatMap(([change, words]) => {
    const lanes = changedBy.filter(({ how }) => how === change).map(({ lane }) => lane);
    return lanes.length > 0 ? [`${listed(lanes)} ${words} it.`] : [];
  });
  return [
    file ? `The base has it in ${file}.` : '',
    ...changes,
    calledOutdated && 'The examiner says that the task makes it outdated.',
    outcomes && `The base's version ${outcomes}.`,
    answered ?? 'Mark it wrong if the task makes it outdated, or right if it must still pass.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What the test wanted and what it got; failing that, the runner's own words. */
export function disputeValues({ expected, actual, message, fails, probe }: Dispute): [name: string, value: string][] {
  if (probe) return groupedOutputs(probe.outputs).map(({ lanes, output }) => [lanes.join(', '), output]);
  if (fails.length === 0) return [];
  if (expected === null || actual === null) return [[`on ${fails[0]}`, message]];
  return [
    ['expected', expected],
    [`${fails[0]} gives`, actual],
  ];
}
