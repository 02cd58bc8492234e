import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { notifyDesktop } from '../../lanes/race/process/notify.ts';
import { runRound } from '../../lanes/race/run-race.ts';
import { postureLines } from '../../report/race/postures.ts';
import { printReport, say } from '../print.ts';
import { interruptible } from '../signals.ts';
import { exitStatusOf } from './outcome.ts';
import { progressPrinter, withCheckReminders } from './progress.ts';

export interface OutputFlags {
  json?: boolean;
  events?: boolean;
}

/** Runs one round with no screen: progress on stderr, and on stdout the report or the events. */
export async function runHeadless(race: RaceClient, command: RaceCommand, flags: OutputFlags): Promise<void> {
  let isDetached = false;
  const goOn = (): void => {
    isDetached = true;
  };
  sayLaunchNotices(race);
  await interruptible(
    async (signal) => {
      const round = runRound(race, command, { onEvent: progressPrinter(flags), signal });
      await (flags.events ? round : withCheckReminders(race, round));
      await printOutcome(race, flags);
      if (isDetached && !signal.aborted) await notifyDesktop(race.state, race.config.env);
    },
    race.config.race.onHangup === 'detach' ? goOn : undefined,
  );
}

export function sayLaunchNotices({ state }: RaceClient): void {
  for (const notice of [...state.notices, ...postureLines(state)]) say(notice);
}

/** Prints the report and sets the exit status. */
export async function printOutcome(race: RaceClient, { json, events }: OutputFlags): Promise<void> {
  if (!events) await printReport(race, json);
  process.exitCode = exitStatusOf(race);
}
