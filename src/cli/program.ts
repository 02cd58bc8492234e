import { Command, CommanderError } from 'commander';
import { quote } from 'shlex';
import { ChimeraError, describeRefusal, UsageError } from '../events/errors.ts';
import { closest } from '../profiles/config/suggest.ts';
import { fullDiskHints } from '../workspace/disk/full-disk.ts';
import { EXIT } from './exit-status.ts';
import { addWithHelp, COMMAND_HELP } from './help.ts';
import { say } from './print.ts';
import { waysOut } from './ways-out.ts';

const COMMANDS = COMMAND_HELP.map(({ name }) => name);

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
  const commands: Command[] = [];
  for (const name of names) commands.push((await import(`./commands/${name}.ts`)).command);
  addWithHelp(program, commands);
  return configure(program.enablePositionalOptions());
}

export async function runProgram(args: string[], version: string): Promise<void> {
  // A reader that has gone, as `head` does, is no fault. A running race hears of it through `onInterrupt`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const called = COMMANDS.filter((name) => name === args[0]);
  try {
    if (args.length === 0 && process.stdin.isTTY && process.stdout.isTTY) return await showRaces();
    if (called.length === 0) refuseBareTask(args);
    const program = await buildProgram(called.length > 0 ? called : COMMANDS);
    if (called[0] !== 'completion') program.hook('preAction', () => recoverInterrupted(called[0] !== 'mcp'));
    await program.version(version).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}

async function showRaces(): Promise<void> {
  const { prepareForScreen, runOnScreen } = await import('./code/on-screen.ts');
  prepareForScreen();
  await recoverInterrupted();
  await runOnScreen({ race: 'list', options: {} });
}

/** Words that are no command, nor a slip of one, are most likely a task. */
function refuseBareTask(args: string[]): void {
  const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
  const words = args.slice(0, firstFlag < 0 ? undefined : firstFlag);
  const [first = '', task] = [words[0], words.join(' ')];
  if (!/\s/.test(task) || closest(first, [...COMMANDS, 'help'])) return;
  const typed = [task, ...args.slice(words.length)].map((arg) => quote(arg));
  throw new UsageError(`unknown command ${quote(first)}`, [`to race agents on that: chimera race ${typed.join(' ')}`]);
}

/**
 * Whatever the next command is, it completes a landing or an undo that a kill cut short, and says so. It also tells of
 * a race that was stopped with its terminal.
 */
async function recoverInterrupted(hasReader = true): Promise<void> {
  const [{ loadConfig }, { recoverAll }, { takeInterruptions }] = await Promise.all([
    import('../profiles/config/config.ts'),
    import('../workspace/undo.ts'),
    import('../cohort/interrupted.ts'),
  ]);
  // A broken config is for the command to report; `doctor` does more with it than fail.
  const config = await Promise.resolve()
    .then(() => loadConfig())
    .catch(() => null);
  if (!config) return;
  for (const message of await recoverAll(config.storageRoot)) say(message);
  for (const id of hasReader ? takeInterruptions(config.storageRoot) : []) {
    say(`Race ${id} was interrupted, and its work is kept. To go on: chimera code --resume ${id} --retry`);
  }
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  const isOurBug = error instanceof Error && !(error instanceof ChimeraError) && !('syscall' in error);
  const message = (isOurBug && error.stack) || describeRefusal(error, waysOut);
  say([`error: ${message}`, ...fullDiskHints(message).filter((hint) => !message.includes(hint))].join('\n  '));
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}
