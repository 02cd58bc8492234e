import { StringDecoder } from 'node:string_decoder';
import { Command } from 'commander';
import { plainText } from '../../events/plain-text.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';

export const command = new Command('diff')
  .description('print what a lane changed, or how two lanes differ')
  .argument('<id>', RACE_ARGUMENT)
  .argument('<lane>', 'its letter or label')
  .argument('[other]', 'a second lane; the patch then leads from the first to it')
  .action(async (id: string, lane: string, other: string | undefined) => {
    const { diffs } = await openNamedRace(id, 'read');
    const patch = other === undefined ? diffs.stream(lane) : diffs.stream(other, lane);
    const decoder = new StringDecoder();
    for await (const chunk of patch) {
      // A pipe gets the exact bytes. A terminal would obey the escape codes in them.
      const output = process.stdout.isTTY ? plainText(decoder.write(chunk)) : chunk;
      if (await new Promise((failed) => process.stdout.write(output, failed))) break;
    }
  });
