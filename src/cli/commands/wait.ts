import { Command } from 'commander';
import { releasedEvent } from '../../lanes/race/released-events.ts';
import { type OutputFlags, printOutcome } from '../code/headless.ts';
import { progressPrinter, withCheckReminders } from '../code/progress.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';

export const command = new Command('wait')
  .description('wait until a race is idle or has a question, and print its report; Ctrl+C leaves the race running')
  .argument('<id>', RACE_ARGUMENT)
  .option('--json', 'print the report as JSON')
  .action(async (name: string, flags: OutputFlags) => {
    const race = await openNamedRace(name, 'read');
    const show = progressPrinter(flags);
    const stopListening = race.listen((event) => {
      const released = releasedEvent(race, event);
      if (released) show(released);
    });
    await withCheckReminders(race, race.idle()).finally(stopListening);
    await printOutcome(race, flags);
  });
