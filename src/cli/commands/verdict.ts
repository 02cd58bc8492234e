import { Command } from 'commander';
import { hasFitLane } from '../../lanes/results/report.ts';
import { recheck } from '../code/stored-report.ts';
import { EXIT } from '../exit-status.ts';
import { openNamedRace } from '../named-race.ts';
import { type CheckFlags, COHORT_ARGUMENT, checkOptions } from '../option-values.ts';
import { printReport } from '../print.ts';

interface VerdictFlags extends CheckFlags {
  right?: string[];
  wrong?: string[];
  recheck?: boolean;
  workdir?: string;
  json?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const command = new Command('verdict')
  .description('say whether a disputed test is right, or check a cohort again')
  .argument('<id>', COHORT_ARGUMENT)
  .option('--right <test>', 'this disputed test is right; give its id or its name', collect)
  .option('--wrong <test>', 'this disputed test is wrong', collect)
  .option('--recheck', "check the lanes' files as they are now; any flag under Verdict does so too")
  .option('--workdir <dir>', 'the project, if it has moved')
  .option('--json', 'print the report as JSON')
  .action(async (id: string, flags: VerdictFlags) => {
    const { check, checkTimeout: checkTimeoutS, junit, hiddenTests, judge, workdir } = flags;
    const checking = { check, checkTimeoutS, junit, hiddenTests, judge };
    const again = flags.recheck || Object.values(checking).some((flag) => flag !== undefined);
    const race = await openNamedRace(id, again || flags.right || flags.wrong ? 'write' : 'read', workdir);
    if (again) await recheck(race, checking);
    for (const answer of ['right', 'wrong'] as const) {
      for (const dispute of flags[answer] ?? []) await race.send({ type: 'answer', dispute, answer });
    }
    await printReport(race, flags.json);
    process.exitCode ??= hasFitLane(race.report()) ? EXIT.ok : EXIT.failed;
  });

for (const option of checkOptions()) command.addOption(option);
