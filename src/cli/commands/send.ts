import { Command } from 'commander';
import { readOwnTask } from '../code/read-task.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { say } from '../print.ts';

export const command = new Command('send')
  .description("steer a race, give it another turn or answer a lane's question, without waiting for the work")
  .argument('<id>', RACE_ARGUMENT)
  .argument('<text>', 'the message; - reads it from stdin')
  .option('--lane <lane>', 'only to this lane, by its letter or label (default: all)')
  .action(async (name: string, typed: string, { lane }: { lane?: string }) => {
    const race = (await openNamedRace(name, 'write')).useOwnProcess('detached');
    const text = (await readOwnTask(undefined, typed)) ?? '';
    await race.send({ type: 'send', text, lanes: lane === undefined ? undefined : [lane] });
    say(`Sent. \`chimera wait ${race.state.id}\` waits for the result.`);
  });
