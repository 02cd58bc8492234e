import { type Command, Option } from 'commander';
import type { Budget } from '../../events/budget.ts';
import { EFFORTS, type Effort } from '../../events/effort.ts';
import type { Isolation, RaceOptions } from '../../lanes/race/options.ts';
import { parseBudget } from '../../profiles/config/budget.ts';
import { type CheckFlags, checkOptions, count, examinerOption, wholeNumber } from '../option-values.ts';
import type { OutputFlags } from './headless.ts';

export interface CodeFlags extends CheckFlags, OutputFlags {
  models?: string;
  model?: string;
  preset?: string;
  maxTurns?: number;
  maxSteps?: string;
  effort?: Effort;
  workdir?: string;
  isolation?: Isolation;
  writeRegion?: string[];
  sandbox?: RaceOptions['sandbox'];
  examiner?: string;
  stopWhenProven?: boolean;
  laneCap?: number;
  laneBudget?: Budget;
  budget?: Budget;
  print?: string;
  attach?: string[];
  issue?: string;
  tui?: boolean;
  detach?: boolean;
  inline?: boolean;
  mouse: boolean;
  resume?: string;
  fork?: string;
  retry?: boolean;
  resolve?: string;
  export?: string;
  listCohorts?: boolean;
}

/** These bring a new task, which --retry and --resolve do not take. */
const WITH_A_TASK = ['fork', 'print', 'tui', 'issue', 'attach'];
/** A race's lanes are fixed when it is made. */
const FIXED_AT_START = ['models', 'model', 'preset', 'maxTurns', 'isolation'];

/** The help shows these first, each with its example. */
const EVERYDAY = {
  models: 'ext:claude,ext:codex,glm-5.2',
  check: '"npm test"',
  examiner: 'ext:claude',
  budget: '2usd/600s',
  issue: '12',
  attach: 'error.png',
  resume: 'last "add a test too"',
  detach: '"fix the rounding"',
};

/** Made anew for each command, because `race` hides some that `code` shows. */
const groups = (): Record<string, Option[]> => ({
  'Lanes:': [
    new Option('--models <specs>', 'who races: agents as ext:NAME, and models'),
    new Option('--model <model>', 'one lane of the own loop, in your own folder, with undo').conflicts('models'),
    new Option('--preset <name>', "the own loop's tools and step limit (default: coding_agent)"),
    new Option('--max-turns <n>', "steps a turn for the own loop; 0 is no limit (default: the preset's)").argParser(
      wholeNumber,
    ),
    new Option('--max-steps <n>').hideHelp(),
    new Option('--effort <level>', 'how hard the models think, where a worker has such a setting').choices(EFFORTS),
    new Option('--workdir <dir>', 'the project (default: the current folder)'),
    new Option('--isolation <how>', 'where lanes work').choices(['auto', 'worktree', 'copy', 'inplace']),
  ],
  'Limits:': [
    new Option('--budget <budget>', 'the limit for all lanes together').argParser(parseBudget),
    new Option('--lane-budget <budget>', "the limit for each lane, such as '$0.50/20steps/40tc'").argParser(
      parseBudget,
    ),
    new Option('--lane-cap <n>', 'how many lanes run at once (default: all)').argParser(count),
    new Option(
      '--stop-when-proven',
      'cancel the other lanes once one passes the hidden tests, or the tests that failed before the race',
    ),
    new Option('--write-region <glob...>', 'the only paths that may be written, where Chimera can enforce it'),
    new Option('--sandbox <mode>', "for the own loop's commands, the checks and the set-up").choices([
      'auto',
      'required',
      'off',
    ]),
  ],
  'Going on:': [
    new Option('--resume <id>', 'reopen a race; with no task, print its report').conflicts(FIXED_AT_START),
    new Option('--fork <lane>', "with --resume: start every lane on this lane's result"),
    new Option('--retry', 'with --resume: send each failing lane what failed it').conflicts([
      ...WITH_A_TASK,
      'resolve',
    ]),
    new Option(
      '--resolve <lane>',
      'with --resume: bring this lane up to your files, and have it resolve any conflict',
    ).conflicts(WITH_A_TASK),
    new Option('--list-cohorts', 'the same as `chimera cohorts`'),
  ],
  'Input and output:': [
    new Option('-p, --print <task>', 'the task; - reads it from stdin'),
    new Option('--issue <number|url>', 'take the task from a GitHub issue, through gh'),
    new Option('--attach <file...>', 'give these files to every lane'),
    new Option('--tui', 'open the screen, as `chimera race` does on a terminal').conflicts(['json', 'events']),
    new Option('--detach', 'race in the background, and print the id').conflicts(['tui', 'events', 'export']),
    new Option('--inline', "with a screen: stay on the terminal's normal screen"),
    new Option('--no-mouse', 'with a screen: leave the mouse to the terminal'),
    new Option('--json', 'print one report as JSON').conflicts('events'),
    new Option('--events', 'print one event a line as JSON'),
    new Option('--export <zip>', 'export the race when it ends'),
  ],
});

export function addCodeOptions(command: Command): Command {
  const grouped = Object.entries(groups()).flatMap(([heading, group]) => group.map((each) => each.helpGroup(heading)));
  const options = [...grouped, ...checkOptions(), examinerOption()];
  const everyday = Object.entries(EVERYDAY).flatMap(([name, example]) => {
    const option = options.find((each) => each.name() === name);
    if (option) option.helpGroup('Everyday flags:').description += `\nas in: --${name} ${example}`;
    return option ?? [];
  });
  for (const option of new Set([...everyday, ...options])) command.addOption(option);
  return command;
}

export function raceOptionsFrom(flags: CodeFlags): RaceOptions {
  const { models, workdir, isolation, preset, maxTurns, laneCap, laneBudget, budget, writeRegion, sandbox } = flags;
  const { check, checkTimeout: checkTimeoutS, junit, hiddenTests, judge, examiner, effort, stopWhenProven } = flags;
  const checking = { check, checkTimeoutS, junit, hiddenTests, judge, examiner, stopWhenProven };
  return {
    models,
    effort,
    workdir,
    isolation,
    preset,
    maxTurns,
    laneCap,
    laneBudget,
    budget,
    writeRegion,
    sandbox,
    ...checking,
  };
}
