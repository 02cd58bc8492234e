import { basename } from 'node:path';
import { html } from 'hono/html';
import type { BenchReport, Tally } from '../../bench/bench-report.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { Grid } from '../grid.ts';
import { gridHtml, type Markup, page, withCode } from '../page.ts';
import { DASH } from '../words.ts';
import { costPlot } from './plot.ts';
import {
  conclusion,
  errorLines,
  pairsGrid,
  STANDINGS_NOTE,
  sizeLine,
  standingsGrid,
  versionsGrid,
} from './standings.ts';
import { verdictLine } from './verdict-line.ts';

const PAIRS_NOTE =
  'A lane wins a task by passing more of its repeats. p is an exact sign test, corrected for the number of pairs.';

function tallyText({ passed, runs, errors }: Tally): string {
  const parts = [runs > 0 && `${passed}/${runs}`, errors > 0 && counted(errors, 'error')];
  return parts.filter(Boolean).join(', ') || DASH;
}

function tallyTone({ passed, runs }: Tally): string {
  if (runs === 0) return 'none';
  if (passed === 0) return 'bad';
  return passed === runs ? 'good' : 'mixed';
}

function taskGrid({ tasks, lanes, races }: BenchReport): Markup {
  const latestCohort = new Map(races.map((race) => [race.task, race.cohort]));
  const grid: Grid = {
    head: ['Task', ...lanes.map((lane) => lane.label), 'Latest race'],
    rows: tasks.map((task) => [task.name, ...task.lanes.map(tallyText), latestCohort.get(task.name) ?? DASH]),
    right: [lanes.length + 1],
    flexible: 0,
  };
  return gridHtml(grid, (row, column) => {
    const tally = tasks[row]?.lanes[column - 1];
    return tally ? tallyTone(tally) : '';
  });
}

/** The last column is the finding. It comes second here, where a phone still shows it. */
function pairsHtml({ pairs }: BenchReport): Markup {
  const { head, rows, right, flexible } = pairsGrid(pairs);
  const reorder = (cells: readonly string[]): string[] => [
    ...cells.slice(0, 1),
    ...cells.slice(-1),
    ...cells.slice(1, -1),
  ];
  return gridHtml({ head: reorder(head), rows: rows.map(reorder), right: right.map((column) => column + 1), flexible });
}

export function benchHtml(report: BenchReport): string {
  const title = `Bench of ${basename(report.suite)}`;
  const versions = versionsGrid(report);
  const errors = errorLines(report);
  return page(
    title,
    html`<h1>${title}</h1>
<p class="note">${report.id} · ${sizeLine(report)}</p>
<p class="box">${conclusion(report)}</p>
<h2>Standings</h2>${gridHtml(standingsGrid(report))}<p class="note">${STANDINGS_NOTE}</p>
<h2>Pass rate against cost</h2>${costPlot(report.lanes)}
${report.pairs.length > 0 && html`<h2>Head to head</h2>${pairsHtml(report)}<p class="note">${PAIRS_NOTE}</p>`}
${report.verdict && html`<h2>The verdict</h2><p>${verdictLine(report)}</p>`}
<h2>Tasks</h2>${taskGrid(report)}
${errors.length > 0 && html`<h2>Errors</h2><ul>${errors.map((line) => html`<li>${withCode(line)}</li>`)}</ul>`}
${versions.rows.length > 0 && html`<h2>What ran</h2>${gridHtml(versions)}`}`,
  );
}
