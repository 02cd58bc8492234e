import { quote, split } from 'shlex';
import * as z from 'zod';
import type { ToolOutcome } from '../../../events/loop-event.ts';
import { findProgram } from '../../../process/find-program.ts';
import { inferCheck } from '../../../profiles/check/infer-check.ts';
import { defineTool, failure, type ToolContext } from './tool.ts';

/** npm takes the arguments before `--` for its own. */
const NPM_SCRIPT = /^npm (?!.* --( |$))/;
export const DEFAULT_TIMEOUT_S = 120;
const MAX_TIMEOUT_S = 1800;
const TEST_TIMEOUT_S = 900;

/** Runs a command for the model. Any end but exit status 0 is a failure that keeps the output. */
async function commandOutcome(
  argv: string[],
  context: ToolContext,
  timeoutS = DEFAULT_TIMEOUT_S,
): Promise<ToolOutcome> {
  const { exitCode, output, timedOut, cancelled } = await context.writes.command(() =>
    context.guards.run(argv, { timeoutS }),
  );
  if (cancelled) return failure('the turn was stopped while this ran', output);
  if (timedOut) return failure(`stopped after ${timeoutS} s`, output);
  if (exitCode !== 0) return failure(exitCode === null ? 'ended by a signal' : `exit status ${exitCode}`, output);
  return { output, error: null, success: true };
}

export const bash = defineTool({
  description:
    'Run a shell command in the working directory. Each call is a new shell with no input. Whatever it starts ends with it, so start a server and use it in one call.',
  input: z.object({
    command: z.string(),
    timeout: z.coerce.number().positive().default(DEFAULT_TIMEOUT_S).describe('Seconds'),
  }),
  run: ({ command, timeout }, context) =>
    commandOutcome([findProgram('bash') ?? '/bin/sh', '-c', command], context, Math.min(timeout, MAX_TIMEOUT_S)),
});

export const git = defineTool({
  description: 'Run git with these arguments, such as "diff --stat". No shell is involved.',
  input: z.object({ command: z.string() }),
  run({ command }, context) {
    const words = split(command);
    return commandOutcome(['git', ...(words[0] === 'git' ? words.slice(1) : words)], context);
  },
});

export const runTests = defineTool({
  description: "Run the project's tests, or those at one path.",
  input: z.object({ path: z.string().optional() }),
  async run({ path }, context) {
    const { testCommand, config, workdir, root } = context.settings;
    const command = testCommand ?? config.race.check ?? inferCheck(workdir, root)?.command;
    if (!command) throw new Error('this project has no known test command; run its tests with bash');
    const line = path ? `${command}${NPM_SCRIPT.test(command) ? ' --' : ''} ${quote(path)}` : command;
    const outcome = await commandOutcome(['/bin/sh', '-c', line], context, TEST_TIMEOUT_S);
    return { ...outcome, output: `$ ${line}\n${outcome.output}` };
  },
});
