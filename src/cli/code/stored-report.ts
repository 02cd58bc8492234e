import type { RaceClient } from '../../lanes/race/client.ts';
import { type RaceOptions, settingsFrom } from '../../lanes/race/options.ts';
import type { ReleasedRaceEvent } from '../../lanes/race/released-events.ts';
import { runRound } from '../../lanes/race/run-race.ts';
import { hasFitLane, isEditedSinceChecked } from '../../lanes/results/report.ts';
import { EXIT } from '../exit-status.ts';
import { openNamedRace } from '../named-race.ts';
import { printReport, say } from '../print.ts';
import { interruptible } from '../signals.ts';

/** Checks a stored race's lanes as they are now, under the settings that `options` gives. */
export async function recheck(race: RaceClient, options: RaceOptions): Promise<void> {
  const onEvent = ({ type, data }: ReleasedRaceEvent): void => {
    if (type === 'check_progress' && data.doing) say(data.doing);
  };
  await race.claim();
  await interruptible((signal) =>
    runRound(race, { type: 'recheck', settings: settingsFrom(options) }, { onEvent, signal }),
  );
}

/** Prints a race's report, after checking it again if a result was edited by hand or the flags name another check. */
export async function reportStored(name: string, options: RaceOptions, json = false): Promise<RaceClient> {
  const asked = [options.check, options.junit, options.hiddenTests, options.judge].some((flag) => flag !== undefined);
  const race = await openNamedRace(name, asked ? 'write' : 'read', options.workdir);
  if (asked || isEditedSinceChecked(race.report())) await recheck(race, options);
  await printReport(race, json);
  process.exitCode ??= hasFitLane(race.report()) ? EXIT.ok : EXIT.failed;
  return race;
}
