import { Command } from 'commander';
import { everydayStats } from '../../bench/everyday.ts';
import { projectFilter } from '../../lanes/race/find-race.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { allCohorts } from '../cohort-list.ts';
import { count } from '../option-values.ts';
import { jsonText, print } from '../print.ts';

const DAY_MS = 24 * 3600 * 1000;

export const command = new Command('stats')
  .description('standings from your everyday races: who won, who was landed, at what cost')
  .option('--here', 'only races in this project')
  .option('--days <n>', 'only races of the last n days', count)
  .option('--json', 'print them as JSON')
  .action(async ({ here, days = Infinity, json }: { here?: boolean; days?: number; json?: boolean }) => {
    const isWanted = here ? await projectFilter(loadConfig().storageRoot, '.') : () => true;
    const cohorts = (await allCohorts())
      .filter(isWanted)
      .filter(({ created_at }) => !(Date.now() - Date.parse(created_at) > days * DAY_MS));
    const stats = everydayStats(cohorts);
    print(json ? jsonText(stats, 2) : (await import('../../report/bench/stats-text.ts')).statsText(stats));
  });
