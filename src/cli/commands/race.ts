import { Command } from 'commander';
import { UsageError } from '../../events/errors.ts';
import { addCodeOptions, type CodeFlags } from '../code/flags.ts';
import { runCode } from '../code/run-code.ts';

const EXAMPLES = `
With no --models, the lanes are those of [race] models. With neither, you pick them once, and the choice is kept.

Examples:
  chimera race "fix the rounding"
  chimera race --detach --models ext:claude,ext:codex "fix the rounding"`;

export const command = addCodeOptions(new Command('race'))
  .description('race agents on a task, each in a folder of its own')
  .argument('[task]', 'what the lanes should do')
  .addHelpText('after', EXAMPLES)
  .action((task: string | undefined, flags: CodeFlags) => {
    if (flags.isolation !== 'inplace') return runCode(task, flags, 'race');
    throw new UsageError('`chimera race` never works in your own folder', ['`chimera code --isolation inplace` does']);
  });

command.options.find(({ long }) => long === '--model')?.hideHelp();
