import { Command } from 'commander';
import { addCodeOptions } from '../code/flags.ts';
import { runCode } from '../code/run-code.ts';

export const command = addCodeOptions(new Command('code'))
  .description('race with no screen, or let one agent work in your own folder')
  .argument('[task]', 'what the lanes should do')
  .action((task, flags) => runCode(task, flags, 'code'));
