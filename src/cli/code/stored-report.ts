import { refusalOf } from '../../events/errors.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { type RaceOptions, settingsFrom } from '../../lanes/race/options.ts';
import type { ReleasedRaceEvent } from '../../lanes/race/released-events.ts';
import { runRound } from '../../lanes/race/run-race.ts';
import { hasFitLane, isEditedSinceChecked } from '../../lanes/results/report.ts';
import { EXIT } from '../exit-status.ts';
import { openNamedRace } from '../named-race.ts';
import { printReport, say } from '../print.ts';
import { interruptible } from '../signals.ts';
import { progressLine, withCheckReminders } from './progress.ts';

/** Sends a stored race a command that starts a round, and prints its progress until that ends. */
export async function runStored(race: RaceClient, command: RaceCommand): Promise<void> {
  let shown: string | null = null;
  const onEvent = (event: ReleasedRaceEvent): void => {
    const line = progressLine(event)?.trim();
    if (line && line !== shown) say(line);
    shown = line ?? shown;
  };
  // A race that is open in another Chimera does the work there.
  await race.claim().catch((error) => {
    if (refusalOf(error)?.code !== 'owned_elsewhere' || command.type === 'recheck') throw error;
  });
  await interruptible((signal) => {
    signal.addEventListener('abort', () => void race.send({ type: 'cancel' }).catch(() => {}));
    return withCheckReminders(race, runRound(race, command, { onEvent, signal }));
  });
}

/** Checks a stored race again if `anyway` or the flags say how. A judge alone only adds its opinion. */
export async function recheck(race: RaceClient, options: RaceOptions, anyway = false): Promise<void> {
  const { check, checkTimeoutS, junit, hiddenTests, judge } = options;
  if (anyway || [check, checkTimeoutS, junit, hiddenTests].some((flag) => flag !== undefined)) {
    await runStored(race, { type: 'recheck', settings: settingsFrom(options) });
  } else if (judge !== undefined) await runStored(race, { type: 'judge', model: judge });
}

/** Prints a race's report, after checking it again if a result was edited by hand or the flags name another check. */
export async function reportStored(name: string, options: RaceOptions, json = false): Promise<RaceClient> {
  const { check, junit, hiddenTests, judge, examiner } = options;
  const asked = [check, junit, hiddenTests, judge, examiner].some((flag) => flag !== undefined);
  const race = await openNamedRace(name, asked ? 'write' : 'read', options.workdir);
  const isEdited = isEditedSinceChecked(race.report());
  if (asked || isEdited) await recheck(race, options, isEdited);
  const isOpen = race.state.verdict?.open && process.exitCode === undefined;
  if (examiner !== undefined && isOpen) await runStored(race, { type: 'examine', examiner });
  await printReport(race, json);
  process.exitCode ??= hasFitLane(race.report()) ? EXIT.ok : EXIT.failed;
  return race;
}
