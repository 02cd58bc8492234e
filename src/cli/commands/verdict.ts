import { Command } from 'commander';
import { exitStatusOf } from '../code/outcome.ts';
import { recheck, runOnStoredRace } from '../code/stored-race.ts';
import { openNamedRace } from '../named-race.ts';
import { type CheckFlags, checkOptions, RACE_ARGUMENT } from '../option-values.ts';
import { printReport } from '../print.ts';

interface VerdictFlags extends CheckFlags {
  right?: string[];
  wrong?: string[];
  examine?: string | true;
  recheck?: boolean;
  workdir?: string;
  json?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const command = new Command('verdict')
  .description('print the verdict, examine a tie, or say if a test is right')
  .argument('<id>', RACE_ARGUMENT)
  .option('--examine [spec]', "have an agent write probes, and run them (default: the first lane's agent)")
  .option('--right <test>', 'this disputed test, probe or behaviour is right; give its id or its name', collect)
  .option('--wrong <test>', 'this disputed test or probe is wrong', collect)
  .option('--recheck', "check the lanes' files as they are now; a flag that changes the check does so too")
  .option('--workdir <dir>', 'the project, if it has moved')
  .option('--json', 'print the report as JSON')
  .action(async (id: string, flags: VerdictFlags) => {
    const { check, checkTimeout: checkTimeoutS, junit, hiddenTests, judge, examine, workdir } = flags;
    const checking = { check, checkTimeoutS, junit, hiddenTests, judge };
    const writes = [flags.recheck, examine, flags.right, flags.wrong, ...Object.values(checking)];
    const race = await openNamedRace(id, writes.some((flag) => flag !== undefined) ? 'write' : 'read', workdir);
    await recheck(race, checking, flags.recheck);
    // An exit code is set already if Ctrl+C stopped the checks.
    if (examine !== undefined && process.exitCode === undefined) {
      await runOnStoredRace(race, { type: 'examine', examiner: examine === true ? undefined : examine });
    }
    for (const answer of ['right', 'wrong'] as const) {
      for (const dispute of flags[answer] ?? []) await race.send({ type: 'answer', dispute, answer });
    }
    await printReport(race, flags.json);
    process.exitCode ??= exitStatusOf(race);
  });

for (const option of checkOptions()) command.addOption(option);
