import { Command, Option } from 'commander';
import { startDemo } from '../../demo/demo.ts';
import { createRace } from '../../lanes/race/open-race.ts';
import { type OutputFlags, runHeadless } from '../code/headless.ts';
import { hasTerminal, runOnScreen } from '../code/on-screen.ts';

export const command = new Command('demo')
  .description('watch a race with scripted models; needs no key')
  .addOption(new Option('--json', 'print one report as JSON').conflicts('events'))
  .option('--events', 'print one event a line as JSON')
  .option('--no-tui', 'race without a screen, as when there is no terminal')
  .action(async (flags: OutputFlags & { tui: boolean }) => {
    const onScreen = flags.tui && hasTerminal() && !flags.json && !flags.events;
    const { task, options, close } = await startDemo({ paced: onScreen });
    try {
      const race = await createRace(options);
      if (onScreen) await runOnScreen({ race, options: {}, task });
      else await runHeadless(race, { type: 'send', text: task }, flags);
    } finally {
      close();
    }
  });
