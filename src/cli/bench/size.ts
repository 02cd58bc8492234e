import { type BenchPlan, raceCount } from '../../bench/plan.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { jsonText, print } from '../print.ts';

/** What is left to run of a plan, of which `done` races are finished. */
export function describeSize(plan: BenchPlan, done: number): string {
  const { id, tasks, repeat, labels } = plan;
  const races = raceCount(plan) - done;
  const shape = [counted(tasks.length, 'task'), counted(repeat, 'repeat'), counted(labels.length, 'lane')].join(' × ');
  const work = `${counted(races * labels.length, 'run')} in ${counted(races, 'race')}`;
  return done > 0 ? `Bench ${id} goes on. ${shape}: ${work} left.` : `${shape}: ${work}.`;
}

export function printDryRun(plan: BenchPlan, done: number, json = false): void {
  const { format, tasks, repeat, labels: lanes } = plan;
  const races = raceCount(plan) - done;
  const size = { format, dry_run: true, tasks: tasks.length, repeat, lanes, races, runs: races * lanes.length };
  print(json ? jsonText(size, 2) : `${describeSize(plan, done)} Nothing was run.`);
}
