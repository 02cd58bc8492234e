import type { RaceClient } from '../../lanes/race/client.ts';
import type { RaceOptions } from '../../lanes/race/options.ts';
import { isEditedSinceChecked } from '../../lanes/results/report.ts';
import { openNamedRace } from '../named-race.ts';
import { printReport } from '../print.ts';
import { exitStatusOf } from './outcome.ts';
import { changesCheck, recheck, runOnStoredRace } from './stored-race.ts';
/** Prints a race's report, after checking it again if a result was edited by hand or the flags name another check. */
export async function reportStored(name: string, options: RaceOptions, json = false): Promise<RaceClient> {
  const { judge, examiner } = options;
  const asked = changesCheck(options) || judge !== undefined || examiner !== undefined;
  const race = await openNamedRace(name, asked ? 'write' : 'read', options.workdir);
  const isEdited = isEditedSinceChecked(race.report());
  if (asked || isEdited) await recheck(race, options, isEdited);
  const isOpen = race.state.verdict?.open && process.exitCode === undefined;
  if (examiner !== undefined && isOpen) await runOnStoredRace(race, { type: 'examine', examiner });
  await printReport(race, json);
  process.exitCode ??= exitStatusOf(race);
  return race;
}
