import { Command } from 'commander';
import { UsageError } from '../../events/errors.ts';
import { hasTerminal, prepareForScreen, runOnScreen } from '../code/on-screen.ts';
import { EXIT } from '../exit-status.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';

export const command = new Command('attach')
  .description('open a running or finished race on the screen')
  .argument('[id]', RACE_ARGUMENT, 'last')
  .option('--inline', "stay on the terminal's normal screen")
  .option('--no-mouse', 'leave the mouse to the terminal')
  .action(async (name: string, { inline, mouse }: { inline?: boolean; mouse: boolean }) => {
    if (!hasTerminal()) {
      throw new UsageError('attach needs a terminal', [`\`chimera wait ${name}\` follows a race without one`]);
    }
    prepareForScreen();
    const race = (await openNamedRace(name, 'read')).useOwnProcess('detached');
    await runOnScreen({ race, options: {}, inline, mouse });
    if (process.exitCode === EXIT.failed) process.exitCode = EXIT.ok;
  });
