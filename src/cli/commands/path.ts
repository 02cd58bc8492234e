import { Command } from 'commander';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';

export const command = new Command('path')
  .description("print a lane's folder, to try or edit its result by hand")
  .argument('<id>', RACE_ARGUMENT)
  .argument('<lane>', 'its letter or label')
  .option('--workdir <dir>', 'the project, if it has moved')
  .action(async (id: string, lane: string, flags: { workdir?: string }) => {
    const race = await openNamedRace(id, 'read', flags.workdir);
    console.log((await race.send({ type: 'open_folder', lane })).path);
  });
