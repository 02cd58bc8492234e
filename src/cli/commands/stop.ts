import { Command } from 'commander';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { print } from '../print.ts';

export const command = new Command('stop')
  .description('cancel a race and keep its work')
  .argument('<id>', RACE_ARGUMENT)
  .action(async (name: string) => {
    const race = await openNamedRace(name, 'write');
    const { wasBusy } = await race.send({ type: 'stop' });
    const { id } = race.state;
    print(wasBusy ? `Stopped ${id}. Its work is kept: chimera cohorts show ${id}` : `${id} was not running.`);
  });
