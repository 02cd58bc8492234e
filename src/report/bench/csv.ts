import type { BenchReport } from '../../bench/bench-report.ts';
import { toCost } from '../../bench/statistics/cost.ts';
import { plainText } from '../../events/plain-text.ts';

type CsvValue = string | number | boolean | null;

/** Without it, Excel reads the file in the machine's own code page. */
const BYTE_ORDER_MARK = '\ufeff';

/** Where a spreadsheet may see a formula: at the start, or after a character at which some locale splits cells. */
const FORMULA = /(^|[;\t\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function field(cell: CsvValue): string {
  if (typeof cell === 'number') return String(Number(cell.toPrecision(10)));
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = plainText(cell).replace(FORMULA, "$1'");
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv(rows: CsvValue[][]): string {
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(field).join(',')}\r\n`).join('');
}

/** The table: a row for each lane. */
export function standingsCsv({ lanes }: BenchReport): string {
  const head = 'lane passed runs errors pass_rate low high cost_usd cost_partial cost_per_pass_usd median_s';
  return csv([
    [...head.split(' '), 'models', 'agent_versions'],
    ...lanes.map((lane) => [
      ...[lane.label, lane.passed, lane.runs, lane.errors, lane.pass_rate, ...lane.interval],
      ...[lane.cost_usd, lane.cost_partial, toCost(lane.cost_per_pass).cost_usd, lane.median_s],
      ...[lane.models.join(' '), lane.agent_versions.join(' ')],
    ]),
  ]);
}

/** What the table was made from: a row for each run. */
export function runsCsv({ races, lanes }: BenchReport): string {
  return csv([
    'task repeat lane outcome cost_usd cost_partial elapsed_s model agent_version cohort why'.split(' '),
    ...races.flatMap(({ task, repeat, cohort, runs }) =>
      runs.map((run, lane) => [
        ...[task, repeat, lanes[lane]?.label ?? null, run.outcome, toCost(run.cost).cost_usd, run.cost.partial],
        ...[run.elapsed_s, run.model, run.agent_version, cohort, run.why],
      ]),
    ),
  ]);
}
