import { fenced, literal } from '../events/markdown-text.ts';
import { oneLine } from '../events/plain-text.ts';
import type { LaneReport, Report } from '../lanes/results/report.ts';
import { counted } from '../verdict/ranking/phrases.ts';
import type { Dispute } from '../verdict/verdict.ts';
import type { Grid } from './grid.ts';
import { describeDispute, disputeKind, disputeValues, matrixOf } from './race/cross-tests.ts';
import { failedChecks } from './race/failed-checks.ts';
import {
  changeSize,
  checkAndCostLine,
  headline,
  opinionLine,
  questions,
  ranked,
  remarks,
  SCRIPTED,
  scoreboard,
  setupOutput,
  summary,
  taskLines,
} from './race/findings.ts';
import { linesWithin, patchText } from './race/patch-text.ts';
import { choiceOutputs, howToChoose, NO_OUTPUT, WHICH_BEHAVIOUR } from './race/probes.ts';
import { sections } from './sections.ts';

/** GitHub refuses a comment or a description of more than 65,536 characters. */
const MAX_CHARS = 60_000;
const CHARS_AROUND_A_DIFF = 300;
const MAX_OUTPUT_LINES = 25;
/** For the outputs of all failed checks together. */
const MAX_OUTPUT_CHARS = 15_000;
const MAX_DISPUTES = 10;
const MAX_QUOTE_CHARS = 1000;
const MAX_QUESTION_CHARS = 4000;

function gridMarkdown({ head, rows, right }: Grid): string {
  if (rows.length === 0) return '';
  const rule = head.map((_, column) => (right.includes(column) ? '--:' : '---'));
  const [titles = [], ...body] = [head, ...rows].map((row) => row.map(literal));
  return [titles, rule, ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function valuesMarkdown(values: readonly [name: string, value: string][]): string {
  const lines = values.map(([name, value]) => `${name}: ${value.slice(0, MAX_QUOTE_CHARS) || NO_OUTPUT}`);
  return lines.length > 0 ? fenced(lines.join('\n')) : '';
}

function disputeMarkdown(dispute: Dispute): string {
  return sections(
    `### ${disputeKind(dispute)}: ${literal(oneLine(dispute.test, 200))}`,
    literal(describeDispute(dispute)),
    valuesMarkdown(disputeValues(dispute)),
    dispute.code ? fenced(dispute.code.slice(0, MAX_QUOTE_CHARS)) : '',
  );
}

function choiceMarkdown({ id, evidence }: Report): string {
  if (!evidence?.choice) return '';
  return sections(
    `### ${WHICH_BEHAVIOUR}`,
    literal(oneLine(evidence.choice.claim, MAX_QUOTE_CHARS)),
    valuesMarkdown(choiceOutputs(evidence.choice)),
    howToChoose(id),
  );
}

function diffMarkdown(lane: LaneReport, patch: string, report: Report, room: number): string {
  const files = patchText(patch);
  const lines = files.flatMap(({ name, lines }) => [`=== ${name}`, ...lines]);
  const shown = linesWithin(lines, room);
  const cut = files.reduce((sum, { omitted }) => sum + omitted, lines.length - shown.length);
  const title = `${lane.id}: ${counted(lane.files.length, 'file')}, ${changeSize(lane)}`;
  return sections(
    `<details${lane.id === report.winner ? ' open' : ''}><summary>${title}</summary>`,
    fenced(shown.join('\n'), 'diff'),
    cut > 0 ? `${counted(cut, 'more line')}: \`chimera diff ${report.id} ${lane.id}\`` : '',
    '</details>',
  );
}

/** A race for a pull request. `patches` holds each lane's diff against the base, by lane id. */
export function raceMarkdown(report: Report, patches: Readonly<Record<string, string>>): string {
  const disputes = report.evidence?.disputes ?? [];
  const unshown = disputes.length - MAX_DISPUTES;
  const failures = failedChecks(ranked(report), MAX_OUTPUT_LINES);
  const findings = sections(
    `## ${literal(headline(report))}`,
    ...taskLines(report, MAX_QUOTE_CHARS).map((line) => `> ${literal(line)}`),
    literal(summary(report)),
    setupOutput(report) && fenced(setupOutput(report)),
    ...questions(report).flatMap(({ heading, question }) => [
      `**${literal(heading)}**`,
      fenced(question.slice(0, MAX_QUESTION_CHARS)),
    ]),
    gridMarkdown(scoreboard(report)),
    ranked(report).map((lane) => `- **${lane.id}** ${literal(remarks(lane, report).join('; '))}`),
    ...failures.map(({ who, command, lines }) =>
      sections(
        `${who}:`,
        fenced(linesWithin([`$ ${command}`, ...lines], MAX_OUTPUT_CHARS / failures.length).join('\n')),
      ),
    ),
    gridMarkdown(matrixOf(report)),
    ...disputes.slice(0, MAX_DISPUTES).map(disputeMarkdown),
    unshown > 0 ? `${counted(unshown, 'more disputed test')} not shown.` : '',
    choiceMarkdown(report),
    literal(oneLine(opinionLine(report), MAX_QUOTE_CHARS)),
    ...report.warnings.map((warning) => `**Warning:** ${literal(warning)}`),
  );
  const changed = ranked(report).filter((lane) => patches[lane.id]);
  const room = (MAX_CHARS - findings.length) / changed.length - CHARS_AROUND_A_DIFF;
  const about = [`Chimera race ${report.id}.`, checkAndCostLine(report), report.scripted ? SCRIPTED : ''];
  return `${sections(
    findings,
    ...changed.map((lane) => diffMarkdown(lane, patches[lane.id] ?? '', report, room)),
    `<sub>${literal(about.join(' '))}</sub>`,
  )}\n`;
}
