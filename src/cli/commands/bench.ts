import { Command, Option } from 'commander';
import type { InitFlags } from '../bench/init.ts';
import type { OutputFlags } from '../bench/output.ts';
import type { BenchFlags } from '../bench/run.ts';
import { count, seconds } from '../option-values.ts';

/** What a bench fixes when it starts. */
const PLAN_FLAGS = ['models', 'examiner', 'repeat', 'only', 'laneBudget', 'check', 'setup', 'timeout', 'fresh'];

function withOutputs(target: Command): Command {
  return target
    .optionsGroup('Output:')
    .option('--json', 'print the table as JSON')
    .option('--csv [file]', 'write the table as CSV')
    .option('--runs-csv [file]', 'write every run as CSV')
    .option('--html [file]', 'write one page with the table, a plot and a grid of the tasks');
}

function withTaskDefaults(target: Command, heading: string): Command {
  return target
    .optionsGroup(heading)
    .option('--check <command>', 'the command that tests a result')
    .option('--setup <command>', 'the command that installs what a clean checkout needs')
    .option('--timeout <seconds>', 'the time limit of a lane, and of each check', seconds);
}

export const command = new Command('bench')
  .description('race lanes on a suite of tasks, and give one table')
  .enablePositionalOptions()
  .argument('[suite]', 'a TOML suite, or a JSONL file in the SWE-bench layout')
  .option('--models <specs>', 'the lanes, as for `chimera race`')
  .option('--examiner <spec>', 'also measure how often the verdict, with this examiner, chooses a right lane')
  .option('--repeat <n>', 'how often to race each task (default: 1)', count)
  .option('--only <name...>', 'only these tasks; * matches anything')
  .option('-j, --jobs <n>', 'races at once (default: 1, and 16 on a queue)', count)
  .option('--budget <cost>', 'stop when the whole bench has cost this much, as in 20usd')
  .option('--lane-budget <budget>', 'the limits of each run, as in 1usd/50steps')
  .option('--queue <url>', 'have `chimera worker` processes run the races, through redis://…')
  .option('--dry-run', 'check the suite and count the runs')
  .option('--fresh', 'start again, where the same command would go on with an unfinished bench')
  .addOption(new Option('--resume <id>', 'go on with this bench, or with `last`').conflicts(PLAN_FLAGS))
  .option('--retry-errors', 'run again the races in which every lane had an error')
  .action(async (suite: string | undefined, flags: BenchFlags) =>
    (await import('../bench/run.ts')).runBench(suite, flags),
  );
withOutputs(withTaskDefaults(command, 'For tasks that do not give their own:'));

const init = command
  .command('init')
  .description("make a suite from the repository's history, and print its path")
  .argument('[suite]', 'the file to write (default: under ~/.chimera/suites)')
  .option('--tasks <n>', 'stop at this many tasks', count, 20)
  .option('--commits <n>', 'how many commits to look through', count, 200)
  .option('--ref <range>', 'the commits, as `git log` takes them', 'HEAD')
  .option('--workdir <dir>', 'the repository (default: the current folder)')
  .action(async (file: string | undefined, flags: InitFlags) =>
    (await import('../bench/init.ts')).initSuite(file, flags),
  );
withTaskDefaults(init, 'For every task:');

const show = command
  .command('show')
  .description("print a bench's table, finished or not")
  .argument('[id]', "a bench's id or the start of one", 'last')
  .action(async (id: string, flags: OutputFlags) => (await import('../bench/output.ts')).showBench(id, flags));
withOutputs(show);
