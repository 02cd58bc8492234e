import { refusalOf } from '../../events/errors.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceCommand } from '../../lanes/race/command.ts';
import { type RaceOptions, settingsFrom } from '../../lanes/race/options.ts';
import { runRound } from '../../lanes/race/run-race.ts';
import { interruptible } from '../signals.ts';
import { progressPrinter, withCheckReminders } from './progress.ts';

/** Sends a stored race a command that starts a round, and prints its progress until that ends. */
export async function runOnStoredRace(race: RaceClient, command: RaceCommand): Promise<void> {
  // A race that is open in another Chimera does the work there.
  await race.claim().catch((error) => {
    if (refusalOf(error)?.code !== 'owned_elsewhere' || command.type === 'recheck') throw error;
  });
  await interruptible((signal) => {
    signal.addEventListener('abort', () => void race.send({ type: 'cancel' }).catch(() => {}));
    return withCheckReminders(race, runRound(race, command, { onEvent: progressPrinter({}), signal }));
  });
}

export function changesCheck({ check, checkTimeoutS, junit, hiddenTests }: RaceOptions): boolean {
  return [check, checkTimeoutS, junit, hiddenTests].some((flag) => flag !== undefined);
}

/** Checks a stored race again if `anyway` or the flags say how. A judge alone only adds its opinion. */
export async function recheck(race: RaceClient, options: RaceOptions, anyway = false): Promise<void> {
  const { judge } = options;
  if (anyway || changesCheck(options)) {
    await runOnStoredRace(race, { type: 'recheck', settings: settingsFrom(options) });
  } else if (judge !== undefined) await runOnStoredRace(race, { type: 'judge', model: judge });
}
