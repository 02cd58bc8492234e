// What a race's report says, in words that text, Markdown and HTML all share.

import { showCost, showCount, showSeconds } from '../../events/figure.ts';
import { oneLine, plainText } from '../../events/plain-text.ts';
import { showReason } from '../../events/reason.ts';
import { addTotals, NO_TOTALS } from '../../events/totals.ts';
import type { LaneReport, Report } from '../../lanes/results/report.ts';
import { winQualifier } from '../../verdict/ranking/outcome.ts';
import { counted, listed } from '../../verdict/ranking/phrases.ts';
import type { Grid } from '../grid.ts';
import { DASH } from '../words.ts';
import { examinerLine } from './probes.ts';

const MAX_ERROR_CHARS = 400;
const MAX_OUTPUT_LINES = 25;
const MAX_CALLS = 3;

export const SCRIPTED = "Scripted: the models' words came from a script, and no money was spent.";

export function laneName({ id, label }: LaneReport): string {
  return `${id} (${label})`;
}

/** The first task, which names the race, and then the latest message if there is another. */
export function taskLines({ tasks }: Report, maxChars: number): string[] {
  const [first, ...later] = tasks.map((task) => oneLine(task, maxChars));
  return first === undefined ? [] : [first, ...later.slice(-1).map((text) => `Latest message: ${text}`)];
}

export function headline({ verdict, winner, lanes, evidence }: Report): string {
  const first = lanes.filter((lane) => (winner ? lane.id === winner : lane.rank === 1));
  switch (verdict) {
    case 'winner':
      return `Winner: ${listed(first.map(laneName))}${winQualifier(evidence)}`;
    case 'tie':
      return `Tie: ${listed(first.map(laneName))}`;
    case 'none_passed':
      return 'No winner';
    case 'unverified':
      return 'No verdict';
  }
}

/** What the verdict says beyond the headline and the winner's own remarks. It may be nothing. */
export function summary({ evidence, lanes, winner }: Report): string {
  if (!evidence) return "The lanes' files have not been checked.";
  const first = lanes.filter(({ rank }) => rank === 1);
  const repeated = winner ? `${winner} wins: ${first[0]?.why}.` : `${listed(first.map(({ id }) => id))} tie:`;
  const rest = evidence.summary.replace(repeated, '').trim();
  return rest.charAt(0).toUpperCase() + rest.slice(1);
}

/** Best rank first. Equal ranks keep the order of --models. */
export function ranked({ lanes }: Report): LaneReport[] {
  return lanes.toSorted((a, b) => a.rank - b.rank);
}

export function changeSize({ files, diff }: LaneReport): string {
  if (files.length === 0) return 'none';
  return diff ? `+${diff.added} -${diff.removed}` : counted(files.length, 'file');
}

export function scoreboard(report: Report): Grid {
  const gates = report.evidence?.gates.map(({ name }) => name) ?? [];
  const rows = ranked(report).map((lane) => [
    report.verdict === 'unverified' ? DASH : String(lane.rank),
    `${lane.id} ${lane.label}`,
    lane.check === 'none' ? DASH : lane.check,
    ...gates.map((name) => lane.checks[name] ?? DASH),
    changeSize(lane),
    showCost(lane.totals.costUsd),
    showCount(lane.totals.tokensIn),
    showCount(lane.totals.tokensOut),
    showCount(lane.totals.steps),
    showSeconds(lane.totals.elapsedS),
  ]);
  const head = ['#', 'Lane', 'Check', ...gates, 'Diff', 'Cost', 'In', 'Out', 'Steps', 'Time'];
  return { head, rows, right: [4, 5, 6, 7, 8].map((column) => column + gates.length), flexible: 1 };
}

/** The end of what the check printed on the base, if it could not run. Otherwise it is empty. */
export function setupOutput({ evidence }: Report): string {
  return plainText(evidence?.setupFault?.output ?? '')
    .split('\n')
    .slice(-MAX_OUTPUT_LINES)
    .join('\n')
    .trim();
}

/** The check and the total cost, as far as there are any. */
export function checkAndCostLine({ evidence, lanes, examiner }: Report): string {
  const cost = showCost(lanes.map((lane) => lane.totals).reduce(addTotals, NO_TOTALS).costUsd);
  const red = evidence?.base === 'failed' ? ', which fails on the base' : '';
  return [
    lanes.length > 1 && cost !== DASH && `${examiner ? 'The lanes cost' : 'Total cost:'} ${cost}.`,
    examiner && examinerLine(examiner),
    evidence?.check && `Checked with \`${oneLine(evidence.check.command, 200)}\`${red}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The reason for a lane's rank, then its stop reason, flags, identical lanes and landing. */
export function remarks(lane: LaneReport, report: Report): string[] {
  const twins = report.evidence?.lanes.find(({ id }) => id === lane.id)?.identicalTo ?? [];
  const flags = lane.flags.filter((flag) => flag !== 'no_change');
  const stopped = lane.reason !== null && lane.reason !== 'completed' && showReason(lane.reason);
  return [
    lane.question !== null && 'waiting for you',
    lane.why,
    stopped && (lane.error ? `${stopped}: ${oneLine(lane.error, MAX_ERROR_CHARS)}` : `stopped: ${stopped}`),
    lane.denied_calls.length > 0 && `denied: ${someOf(lane.denied_calls)}`,
    flags.length > 0 && `flagged: ${flags.join(', ')}`,
    twins.length > 0 && lane.files.length > 0 && `identical to ${listed(twins)}`,
    report.landed.includes(lane.id) && 'landed',
  ].filter((remark) => typeof remark === 'string');
}

function someOf(calls: readonly string[]): string {
  const more = calls.length - MAX_CALLS;
  return `${calls.slice(0, MAX_CALLS).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** Each lane that has asked something, with its question. */
export function questions({ lanes }: Report): { heading: string; question: string }[] {
  return lanes.flatMap((lane) =>
    lane.question === null
      ? []
      : { heading: `${laneName(lane)} is waiting for you:`, question: plainText(lane.question) },
  );
}

export function opinionLine({ opinion }: Report): string {
  if (!opinion) return '';
  const cost = opinion.costUsd === null ? '' : ` (${showCost({ value: opinion.costUsd, partial: false })})`;
  const choice = opinion.prefers === null ? 'prefers no lane' : `prefers ${opinion.prefers}`;
  return `An opinion, not evidence: ${opinion.model}${cost} ${choice}. ${opinion.reasoning}`;
}
