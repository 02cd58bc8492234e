import { UsageError } from '../../events/errors.ts';
import { readAttachments } from '../../lanes/race/attachments.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { resumeRace } from '../../lanes/race/open-race.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { raceIdOf } from '../named-race.ts';
import { say } from '../print.ts';
import { runDetached } from './detached.ts';
import { type CodeFlags, raceOptionsFrom } from './flags.ts';
import { runHeadless } from './headless.ts';
import { assertTerminal, hasTerminal, prepareForScreen, runOnScreen } from './on-screen.ts';
import { readTask } from './read-task.ts';
import { type Called, startRace } from './start-race.ts';

/** What `chimera code` and `chimera race` do. */
export async function runCode(argument: string | undefined, flags: CodeFlags, called: Called): Promise<void> {
  if (flags.listCohorts) return (await import('../cohort-list.ts')).printCohorts(flags);
  refuseMisuse(argument, flags);
  const archive = flags.export === undefined ? null : await import('../../lanes/results/export-cohort.ts');
  archive?.assertExportable(flags.export ?? '');

  const race = await run(await readTask(argument, flags), flags, called);
  if (!race || flags.export === undefined) return;
  const warnings = await archive?.exportCohort(race.state.id, loadConfig(), flags.export);
  for (const warning of warnings ?? []) say(`warning: ${warning}`);
  say(`exported to ${flags.export}`);
}

function refuseMisuse(argument: string | undefined, flags: CodeFlags): void {
  if (flags.maxSteps !== undefined)
    throw new UsageError('--max-steps is not supported', ['use --max-turns, or --lane-budget 20steps']);
  const taskless = flags.retry ? '--retry' : flags.resolve === undefined ? null : '--resolve';
  if ((flags.fork !== undefined || taskless) && flags.resume === undefined)
    throw new UsageError(`${taskless ?? '--fork'} needs a race`, ['add --resume ID, or --resume last']);
  if (taskless && argument !== undefined)
    throw new UsageError(`${taskless} takes no task: each lane gets its own ${flags.retry ? 'failure' : 'conflict'}`);
  if (flags.tui) assertTerminal();
}

async function run(task: string | undefined, flags: CodeFlags, called: Called): Promise<RaceClient | null> {
  const { resume, fork, retry, resolve, inline, mouse } = flags;
  const options = raceOptionsFrom(flags);
  const attachments = flags.attach && readAttachments(flags.attach);
  const interactive = hasTerminal() && !flags.json && !flags.events && !flags.detach;
  const onScreen = flags.tui || (interactive && opensScreen(task, flags, called));
  if (onScreen) prepareForScreen();
  else refuseScreenFlags(flags);
  if (!onScreen && task === undefined && !retry && resolve === undefined) {
    if (resume === undefined || fork !== undefined || flags.events || flags.detach || attachments) throw noTask(flags);
    return (await import('./stored-report.ts')).reportStored(resume, options, flags.json);
  }

  const race =
    resume === undefined
      ? await startRace(flags, options, { called, canPick: interactive })
      : await resumeRace(await raceIdOf(resume, 'write', options.workdir), options);
  try {
    if (fork !== undefined) await race?.send({ type: 'fork', lane: fork });
    if (!race || onScreen) {
      const first = race?.useOwnProcess('tethered') ?? 'picker';
      return await runOnScreen({ race: first, options, task, attachments, inline, mouse });
    }
    await runWithoutScreen(
      race,
      task === undefined ? tasklessCommand(flags) : { type: 'send', text: task, attachments },
      flags,
    );
    return race;
  } finally {
    await race?.close();
  }
}

function tasklessCommand({ resolve }: CodeFlags): RaceCommand {
  return resolve === undefined ? { type: 'retry' } : { type: 'resolve', lane: resolve };
}

function runWithoutScreen(race: RaceClient, command: RaceCommand, flags: CodeFlags): Promise<void> {
  return flags.detach ? runDetached(race, command, flags) : runHeadless(race, command, flags);
}

/** Whether a terminal gets the screen without `--tui`. */
function opensScreen(task: string | undefined, { resume, retry, resolve }: CodeFlags, called: Called): boolean {
  return called === 'race' ? !retry && resolve === undefined : task === undefined && resume === undefined;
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
