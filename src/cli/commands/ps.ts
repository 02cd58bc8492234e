import { Command } from 'commander';
import { isAtWork } from '../../cohort/state/race-state.ts';
import { projectFilter } from '../../lanes/race/find-race.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { allCohorts, cohortTable } from '../cohort-list.ts';
import { jsonText, say } from '../print.ts';

export const command = new Command('ps')
  .description("list this project's running races")
  .option('--all', "list every project's")
  .option('--json', 'print the list as JSON')
  .action(async ({ all, json }: { all?: boolean; json?: boolean }) => {
    const isWanted = all ? () => true : await projectFilter(loadConfig().storageRoot, process.cwd());
    const races = (await allCohorts()).filter(isWanted);
    const running = races.filter(({ state }) => isAtWork(state));
    if (json) return console.log(jsonText(running, 2));
    if (running.length > 0) console.log(cohortTable(running));
    else say(all ? 'No race is running.' : 'No race of this project is running. --all looks in every project.');
    for (const { id, state } of races) if (state === 'waiting') say(`${id} has a question: chimera attach ${id}`);
  });
