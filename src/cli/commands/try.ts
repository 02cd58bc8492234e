import { Command } from 'commander';
import { join } from 'shlex';
import { triedText } from '../../report/race/tried.ts';
import { runOnStoredRace } from '../code/stored-race.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { jsonText, print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

interface TryFlags {
  keep?: string | true;
  workdir?: string;
  json?: boolean;
}

export const command = new Command('try')
  .description('run a command on the base and on every lane, and group them by what it printed')
  .argument('<id>', RACE_ARGUMENT)
  .argument('<command...>', 'after --: a program and its arguments, or one line for the shell')
  .option('--keep [name]', 'keep it as a probe, which passes with exit status 0 and fails with 1')
  .option('--workdir <dir>', 'the project, if it has moved')
  .option('--json', 'print the groups as JSON')
  .action(async (id: string, words: string[], { keep, workdir, json }: TryFlags) => {
    const line = words.length === 1 ? words.join('') : join(words);
    const race = await openNamedRace(id, 'write', workdir);
    const tried = await interruptible((signal) => {
      signal.addEventListener('abort', () => void race.send({ type: 'cancel_try' }).catch(() => {}));
      return race.send({ type: 'try', command: line });
    });
    if (json) console.log(jsonText(tried, 2));
    else print(triedText(tried.groups));
    if (keep === undefined) return;
    await runOnStoredRace(race, { type: 'keep_probe', command: line, name: keep === true ? undefined : keep });
    say(`Kept as a probe. ${race.state.verdict?.summary ?? ''}`);
  });
