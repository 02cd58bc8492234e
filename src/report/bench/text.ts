import type { BenchReport } from '../../bench/bench-report.ts';
import { isUngraded } from '../../bench/finished-race.ts';
import { gridText } from '../grid.ts';
import { sections } from '../sections.ts';
import { textTable } from '../table.ts';
import { paragraph } from '../words.ts';
import { errorLines, pairsGrid, STANDINGS_NOTE, sizeLine, standingsGrid, versionsGrid } from './standings.ts';
import { verdictLine } from './verdict-line.ts';

function nextSteps({ id, races, planned_races: planned }: BenchReport): string {
  const steps = [[`chimera bench show ${id} --html FILE`, 'the grid and the plot']];
  if (races.length < planned) steps.unshift([`chimera bench --resume ${id}`, 'run the rest']);
  if (races.some(isUngraded)) {
    steps.push([`chimera bench --resume ${id} --retry-errors`, 'once they are mended']);
  }
  return textTable(steps);
}

export function benchText(report: BenchReport): string {
  const errors = errorLines(report).map((line) => paragraph(line, '  '));
  return sections(
    [`Bench ${report.id}`, paragraph(sizeLine(report))],
    gridText(standingsGrid(report)),
    paragraph(STANDINGS_NOTE),
    gridText(pairsGrid(report.pairs)),
    paragraph(verdictLine(report)),
    gridText(versionsGrid(report)),
    errors.length > 0 ? ['Errors', ...errors] : [],
    nextSteps(report),
  );
}
