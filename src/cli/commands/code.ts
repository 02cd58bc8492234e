import { Command } from 'commander';
import { UsageError } from '../../events/errors.ts';
import { readAttachments } from '../../lanes/race/attachments.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { resumeRace } from '../../lanes/race/open-race.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { addCodeOptions, type CodeFlags, raceOptionsFrom } from '../code/flags.ts';
import { runHeadless } from '../code/headless.ts';
import { assertTerminal, hasTerminal, refuseApprovals, runOnScreen } from '../code/on-screen.ts';
import { readTask } from '../code/read-task.ts';
import { startRace } from '../code/start-race.ts';
import { raceIdOf } from '../named-race.ts';
import { say } from '../print.ts';

const EXAMPLES = `
Examples:
  chimera code --tui --models ext:claude,glm-5.2
  chimera code --models ext:claude,ext:codex --json "fix the rounding"
  chimera code --resume last --fork B "now add a test for negative amounts"`;

export const command = addCodeOptions(new Command('code'))
  .description('race agents on a task, or give one a turn in your own folder')
  .argument('[task]', 'what the lanes should do')
  .addHelpText('after', EXAMPLES)
  .action(async (argument: string | undefined, flags: CodeFlags) => {
    if (flags.listCohorts) return (await import('../cohort-list.ts')).printCohorts(flags);
    refuseMisuse(argument, flags);
    const archive = flags.export === undefined ? null : await import('../../lanes/results/archive.ts');
    archive?.assertExportable(flags.export ?? '');

    const race = await run(await readTask(argument, flags), flags);
    if (!race || flags.export === undefined) return;
    const warnings = await archive?.exportCohort(race.state.id, loadConfig(), flags.export);
    for (const warning of warnings ?? []) say(`warning: ${warning}`);
    say(`exported to ${flags.export}`);
  });

function refuseMisuse(argument: string | undefined, flags: CodeFlags): void {
  if (flags.maxSteps !== undefined)
    throw new UsageError('--max-steps is not supported', ['use --max-turns, or --lane-budget 20steps']);
  const taskless = flags.retry ? '--retry' : flags.resolve === undefined ? null : '--resolve';
  if ((flags.fork !== undefined || taskless) && flags.resume === undefined)
    throw new UsageError(`${taskless ?? '--fork'} needs a cohort`, ['add --resume ID, or --resume last']);
  if (taskless && argument !== undefined)
    throw new UsageError(`${taskless} takes no task: each lane gets its own ${flags.retry ? 'failure' : 'conflict'}`);
  if (flags.tui) assertTerminal();
}

async function run(task: string | undefined, flags: CodeFlags): Promise<RaceClient | null> {
  const { resume, fork, retry, resolve, inline, mouse } = flags;
  const options = raceOptionsFrom(flags);
  const attachments = flags.attach && readAttachments(flags.attach);
  const interactive = hasTerminal() && !flags.json && !flags.events;
  const onScreen = flags.tui || (interactive && task === undefined && resume === undefined);
  if (onScreen) refuseApprovals();
  else refuseScreenFlags(flags);
  if (!onScreen && task === undefined && !retry && resolve === undefined) {
    if (resume === undefined || fork !== undefined || flags.events || attachments) throw noTask(flags);
    return (await import('../code/stored-report.ts')).reportStored(resume, options, flags.json);
  }

  const race =
    resume === undefined
      ? await startRace(flags, options, interactive)
      : await resumeRace(await raceIdOf(resume, 'write', options.workdir), options);
  try {
    if (fork !== undefined) await race?.send({ type: 'fork', lane: fork });
    if (!race || onScreen) return await runOnScreen({ race, options, task, attachments, inline, mouse });
    const again: RaceCommand = resolve === undefined ? { type: 'retry' } : { type: 'resolve', lane: resolve };
    await runHeadless(race, task === undefined ? again : { type: 'send', text: task, attachments }, flags);
    return race;
  } finally {
    await race?.close();
  }
}

function refuseScreenFlags({ inline, mouse }: CodeFlags): void {
  if (inline || !mouse) throw new UsageError(`${inline ? '--inline' : '--no-mouse'} needs --tui`);
}

function noTask({ writeRegion = [] }: CodeFlags): UsageError {
  const swallowed =
    writeRegion.length > 1 ? ['--write-region takes every word after it, so put the task first or after -p'] : [];
  return new UsageError('there is no task', [
    ...swallowed,
    'give it in quotes, or on stdin with -p -, or type it in --tui',
  ]);
}
