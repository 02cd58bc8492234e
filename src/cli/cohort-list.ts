import { type CohortSummary, listCohorts } from '../cohort/listing.ts';
import { addFigures, NO_FIGURE, showCost } from '../events/figure.ts';
import { oneLine } from '../events/plain-text.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { textTable } from '../report/table.ts';
import { jsonText, say } from './print.ts';

function rowFor(
  { id, title, state, verdict, winner, landed, lanes, scripted }: CohortSummary,
  width: number,
): string[] {
  return [
    id,
    state !== 'idle'
      ? state
      : landed.length > 0
        ? `${landed.join(',')} landed`
        : winner === null
          ? verdict.replace('_', ' ')
          : `${winner} won`,
    showCost(lanes.map(({ totals }) => totals.costUsd).reduce(addFigures, NO_FIGURE)),
    oneLine(lanes.map(({ label }) => label).join(', '), Math.floor(width / 3) - 8),
    oneLine(`${scripted ? '(scripted) ' : ''}${title ?? ''}`, 200),
  ];
}

export async function printCohorts({ json }: { json?: boolean }): Promise<void> {
  const cohorts = await listCohorts(loadConfig().storageRoot, (fault) => say(`warning: ${fault}`));
  const width = process.stdout.columns || 120;
  const heading = ['Cohort', 'Outcome', 'Cost', 'Lanes', 'Task'];
  if (json) console.log(jsonText(cohorts, 2));
  else if (cohorts.length === 0) say('No cohorts yet. `chimera demo` makes one with no key.');
  else
    console.log(
      textTable([heading, ...cohorts.map((cohort) => rowFor(cohort, width))], { right: [2], flexible: 4, width }),
    );
}
