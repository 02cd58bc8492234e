import { Command } from 'commander';
import { addCodeOptions } from '../code/flags.ts';
import { runCode } from '../code/run-code.ts';

const EXAMPLES = `
Examples:
  chimera code --tui --models ext:claude,glm-5.2
  chimera code --models ext:claude,ext:codex --json "fix the rounding"
  chimera code --resume last --fork B "now add a test for negative amounts"`;

export const command = addCodeOptions(new Command('code'))
  .description('race agents on a task, or give one a turn in your own folder')
  .argument('[task]', 'what the lanes should do')
  .addHelpText('after', EXAMPLES)
  .action((task, flags) => runCode(task, flags, 'code'));
