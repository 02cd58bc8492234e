import { Command } from 'commander';
import { quote } from 'shlex';
import { decidingDispute } from '../../cohort/state/race-state.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { openNamedRace } from '../named-race.ts';
import { COHORT_ARGUMENT } from '../option-values.ts';
import { jsonText, print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

interface LandFlags {
  only?: string[];
  branch?: string;
  workdir?: string;
  json?: boolean;
}

export const command = new Command('land')
  .description('merge a lane into your files, or commit it to a new branch')
  .argument('<id>', COHORT_ARGUMENT)
  .argument('[lane]', 'its letter or label (default: the winner)')
  .option('--only <path...>', 'only these files or folders')
  .option('--branch <name>', 'commit to this new branch, and leave your files alone')
  .option('--workdir <dir>', 'the project, if it has moved')
  .option('--json', 'print what was landed as JSON')
  .action(async (id: string, name: string | undefined, flags: LandFlags) => {
    const race = await openNamedRace(id, 'write', flags.workdir);
    // A landing is short and all or nothing, so Ctrl+C lets it finish.
    const landing = await interruptible(() =>
      race.send({ type: 'land', lane: name, only: flags.only, branch: flags.branch }),
    );
    const { lane, files, branch, token, install } = landing;
    const { source } = race.state;
    const list = files.map((file) => `  ${file}`);
    const where = isWithin(source, process.cwd()) ? '' : ` --workdir ${quote(source)}`;
    if (flags.json) console.log(jsonText(landing, 2));
    else if (branch !== null)
      print([`Committed lane ${lane} to the new branch ${branch}${where && ` in ${source}`}:`, ...list].join('\n'));
    else if (token === null) print(`Nothing new to land: your files already have lane ${lane}'s changes.`);
    else
      print(
        [`Landed lane ${lane} in ${source}:`, ...list, `To take it back: chimera undo ${token}${where}`].join('\n'),
      );

    if (install.length > 0 && !flags.json)
      print(`Its dependencies may have changed. In ${source}, run: ${install.join(' && ')}`);

    // A script cannot be asked, so the test that decides is named once the landing can be undone.
    const dispute = decidingDispute(race.state);
    if (dispute)
      say(`The verdict rests on a disputed test, "${dispute.test}". To read it: chimera verdict ${race.state.id}`);
  });
