import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { notifyDesktop } from '../../lanes/race/process/notify.ts';
import type { ReleasedRaceEvent } from '../../lanes/race/released-events.ts';
import { runRound } from '../../lanes/race/run-race.ts';
import { hasFitLane } from '../../lanes/results/report.ts';
import { postureLines } from '../../report/race/postures.ts';
import { EXIT } from '../exit-status.ts';
import { jsonText, printReport, say } from '../print.ts';
import { interruptible } from '../signals.ts';
import { progressLine, withCheckReminders } from './progress.ts';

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

export function progressPrinter({ events }: OutputFlags): (event: ReleasedRaceEvent) => void {
  let shown: string | null = null;
  let verdict = '';
  return (event) => {
    if (events && event.lane !== null) process.stdout.write(`${jsonText(event)}\n`);
    if (event.type === 'verdict') verdict = event.data.summary;
    const isExamining = event.type === 'phase' && event.data === 'examining';
    const line = isExamining ? `   ${verdict}` : progressLine(event);
    const isRepeat = event.type === 'check_progress' && line === shown;
    if (line === null || isRepeat || (events && event.type !== 'notice')) return;
    shown = line;
    say(line);
  };
}

/** Prints the report and sets the exit status. */
export async function printOutcome(race: RaceClient, { json, events }: OutputFlags): Promise<void> {
  if (!events) await printReport(race, json);
  process.exitCode = hasFitLane(race.report()) ? EXIT.ok : EXIT.failed;
}
