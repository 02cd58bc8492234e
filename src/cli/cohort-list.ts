import { basename } from 'node:path';
import { type CohortSummary, listCohorts } from '../cohort/listing.ts';
import { oneLine } from '../events/plain-text.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { costOf, outcomeOf } from '../report/race/outcome.ts';
import { textTable } from '../report/table.ts';
import { jsonText, say } from './print.ts';

const HEADING = ['Race', 'Project', 'State', 'Cost', 'Lanes', 'Task'];

export function cohortTable(cohorts: readonly CohortSummary[]): string {
  const width = process.stdout.columns || 140;
  const rows = cohorts.map((cohort) => [
    cohort.id,
    oneLine(basename(cohort.source), Math.floor(width / 6)),
    outcomeOf(cohort),
    costOf(cohort),
    oneLine(cohort.lanes.map(({ label }) => label).join(', '), Math.floor(width / 3) - 16),
    oneLine(`${cohort.scripted ? '(scripted) ' : ''}${cohort.title ?? ''}`, 200),
  ]);
  return textTable([HEADING, ...rows], { right: [3], flexible: 5, width });
}

export function allCohorts(): Promise<CohortSummary[]> {
  return listCohorts(loadConfig().storageRoot, (fault) => say(`warning: ${fault}`));
}

export async function printCohorts({ json }: { json?: boolean }): Promise<void> {
  const cohorts = await allCohorts();
  if (json) console.log(jsonText(cohorts, 2));
  else if (cohorts.length === 0) say('No races yet. `chimera demo` makes one with no key.');
  else console.log(cohortTable(cohorts));
}
