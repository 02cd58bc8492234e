import { Command } from 'commander';
import { UsageError } from '../../events/errors.ts';
import { addCodeOptions, type CodeFlags } from '../code/flags.ts';
import { runCode } from '../code/run-code.ts';

const LANES = `
With no --models, the lanes are those of [race] models in your config.
With neither, you pick them once, and the choice is kept.`;

const ONLY_FOR_CODE = ['model', 'tui', 'list-cohorts'];

export const command = addCodeOptions(new Command('race'))
  .description('race agents on a task, each in a folder of its own')
  .argument('[task]', 'what the lanes should do')
  .addHelpText('after', LANES)
  .action((task: string | undefined, flags: CodeFlags) => {
    if (flags.isolation !== 'inplace') return runCode(task, flags, 'race');
    throw new UsageError('`chimera race` never works in your own folder', ['`chimera code --isolation inplace` does']);
  });

for (const option of command.options) if (ONLY_FOR_CODE.includes(option.name())) option.hideHelp();
