import { Command, CommanderError } from 'commander';
import { ChimeraError, describeRefusal, UsageError } from '../events/errors.ts';
import { fullDiskHints } from '../workspace/disk/full-disk.ts';
import { EXIT } from './exit-status.ts';
import { say } from './print.ts';
import { waysOut } from './ways-out.ts';

/** Each is a file in commands/ that exports `command`. */
const COMMANDS = [
  'code',
  'demo',
  'cohorts',
  'diff',
  'path',
  'verdict',
  'try',
  'land',
  'undo',
  'redo',
  'doctor',
  'memory',
  'serve',
  'bench',
  'worker',
  'stats',
  'completion',
];

/** Commander passes settings down only to commands that it made itself. */
function configure(command: Command): Command {
  command.exitOverride().showHelpAfterError('  see --help');
  command.commands.forEach(configure);
  return command;
}

/** The command line, with every command or only those named. */
export async function buildProgram(names = COMMANDS): Promise<Command> {
  const program = new Command('chimera').description(
    'Race coding agents on one task, test their results against each other, and land the one that is right.',
  );
  for (const name of names) {
    const { command }: { command: Command } = await import(`./commands/${name}.ts`);
    program.addCommand(command);
  }
  return configure(program.enablePositionalOptions());
}

export async function runProgram(args: string[], version: string): Promise<void> {
  // A reader that has gone, as `head` does, is no fault. A running race hears of it through `onInterrupt`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const called = COMMANDS.filter((name) => name === args[0]);
  try {
    const program = await buildProgram(called.length > 0 ? called : COMMANDS);
    if (called[0] !== 'completion') program.hook('preAction', recoverInterrupted);
    await program.version(version).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}

/** Whatever the next command is, it completes a landing or an undo that a kill cut short, and says so. */
async function recoverInterrupted(): Promise<void> {
  const [{ loadConfig }, { recoverAll }] = await Promise.all([
    import('../profiles/config/config.ts'),
    import('../workspace/undo.ts'),
  ]);
  // A broken config is for the command to report; `doctor` does more with it than fail.
  const config = await Promise.resolve()
    .then(() => loadConfig())
    .catch(() => null);
  for (const message of config ? await recoverAll(config.storageRoot) : []) say(message);
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  const isOurBug = error instanceof Error && !(error instanceof ChimeraError) && !('syscall' in error);
  const message = (isOurBug && error.stack) || describeRefusal(error, waysOut);
  say([`error: ${message}`, ...fullDiskHints(message).filter((hint) => !message.includes(hint))].join('\n  '));
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}
