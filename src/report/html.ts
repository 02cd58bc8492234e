import { html } from 'hono/html';
import { plainText } from '../events/plain-text.ts';
import type { LaneReport, Report } from '../lanes/results/report.ts';
import { counted } from '../verdict/ranking/phrases.ts';
import type { Choice, Dispute } from '../verdict/verdict.ts';
import { gridHtml, type Markup, page, withCode } from './page.ts';
import { describeDispute, disputeKind, disputeValues, matrixOf } from './race/cross-tests.ts';
import { failedChecks, type ShownFailure } from './race/failed-checks.ts';
import {
  checkAndCostLine,
  headline,
  laneName,
  opinionLine,
  ranked,
  remarks,
  SCRIPTED,
  scoreboard,
  setupOutput,
  summary,
} from './race/findings.ts';
import { type FileText, linesWithin, patchText } from './race/patch-text.ts';
import { choiceOutputs, howToChoose, NO_OUTPUT, WHICH_BEHAVIOUR } from './race/probes.ts';

const MAX_OUTPUT_LINES = 80;
const MAX_CHARS_A_FILE = 200_000;
const MAX_CHARS_A_LANE = 2_000_000;
/** A longer file starts folded. */
const MAX_OPEN_LINES = 200;

const LINE_TONES: Record<string, string> = { '+': 'good', '-': 'bad', ' ': '' };
const CELL_TONES = { pass: 'good', fail: 'bad', 'n/a': 'none' };

function fileHtml({ name, lines, omitted }: FileText, shown: readonly string[]): Markup {
  const cut = lines.length - shown.length + omitted;
  const rows = shown.map((line) => html`<span class="${LINE_TONES[line.charAt(0)] ?? 'hunk'}">${line}</span>`);
  const rest = cut > 0 && html`<span class="hunk">${counted(cut, 'more line')}: see chimera diff</span>`;
  return html`<details ${lines.length <= MAX_OPEN_LINES && 'open'}><summary>${name}</summary>
<pre><code>${rows}${rest}</code></pre></details>\n`;
}

function laneHtml(lane: LaneReport, patch: string): Markup {
  let room = MAX_CHARS_A_LANE;
  const files = patchText(patch).map((file) => {
    const shown = linesWithin(file.lines, Math.min(room, MAX_CHARS_A_FILE));
    room -= shown.join('\n').length;
    return fileHtml(file, shown);
  });
  const ran = [lane.reported_model, lane.agent_version && `agent version ${lane.agent_version}`].filter(Boolean);
  return html`<h2 id="lane-${lane.id}">Lane ${laneName(lane)}</h2>
${ran.length > 0 && html`<p class="note">${ran.join(' · ')}</p>`}
${lane.answer && lane.answer !== lane.question && html`<p class="prose">${withCode(plainText(lane.answer))}</p>`}
${lane.question && html`<p class="prose"><strong>Waiting for you:</strong> ${withCode(plainText(lane.question))}</p>`}
${lane.files.length > 0 ? files : html`<p class="note">No change.</p>`}`;
}

function valuesHtml(values: readonly [name: string, value: string][]): Markup {
  const rows = values.map(
    ([name, value]) => html`<dt>${name}</dt><dd><code class="prose">${plainText(value) || NO_OUTPUT}</code></dd>`,
  );
  return html`<dl>${rows}</dl>`;
}

function disputeHtml(dispute: Dispute): Markup {
  return html`<h3>${disputeKind(dispute)}: ${dispute.test}</h3><p>${describeDispute(dispute)}</p>
${valuesHtml(disputeValues(dispute))}${dispute.code && html`<pre class="box">${dispute.code}</pre>`}`;
}

function choiceHtml(choice: Choice, raceId: string): Markup {
  return html`<h2>${WHICH_BEHAVIOUR}</h2><p>${withCode(plainText(choice.claim))}</p>${valuesHtml(choiceOutputs(choice))}
<p class="note">${withCode(howToChoose(raceId))}</p>`;
}

function failureHtml({ who, command, lines }: ShownFailure): Markup {
  return html`<h3>${who} <code>${command}</code></h3><pre class="box">${lines.join('\n')}</pre>`;
}

function crossTestsHtml(report: Report): Markup | false {
  const matrix = matrixOf(report);
  const toneOf = (row: number, column: number): string =>
    column === 0 ? '' : CELL_TONES[matrix.cells[row]?.[column - 1]?.outcome ?? 'n/a'];
  return matrix.rows.length > 0 && html`<h2>Each lane's code against each lane's tests</h2>${gridHtml(matrix, toneOf)}`;
}

/** A race as one page that needs no other file. `patches` holds each lane's diff against the base, by lane id. */
export function raceHtml(report: Report, patches: Readonly<Record<string, string>>): string {
  const reasons = ranked(report).map(
    (lane) =>
      html`<dt><a href="#lane-${lane.id}">Lane ${lane.id}</a></dt><dd>${withCode(remarks(lane, report).join('; '))}</dd>`,
  );
  return page(
    `Race ${report.id}`,
    html`<h1>${headline(report)}</h1>
<p class="note">Chimera race ${report.id}. ${report.scripted && SCRIPTED}</p>
${report.tasks.map((task) => html`<p class="box prose">${withCode(plainText(task))}</p>`)}
<p>${withCode(summary(report))}</p>${setupOutput(report) && html`<pre class="box">${setupOutput(report)}</pre>`}
${report.warnings.map((warning) => html`<p class="box mixed">${withCode(warning)}</p>`)}
<h2>Scoreboard</h2>${gridHtml(scoreboard(report))}<p class="note">${withCode(checkAndCostLine(report))}</p><dl>${reasons}</dl>
${failedChecks(ranked(report), MAX_OUTPUT_LINES).map(failureHtml)}
${crossTestsHtml(report)}
${report.evidence?.disputes.map(disputeHtml)}
${report.evidence?.choice && choiceHtml(report.evidence.choice, report.id)}
${report.opinion && html`<p class="box prose">${withCode(opinionLine(report))}</p>`}
${ranked(report).map((lane) => laneHtml(lane, patches[lane.id] ?? ''))}`,
  );
}
