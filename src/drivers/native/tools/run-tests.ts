import { quote } from 'shlex';
import * as z from 'zod';
import { inferCheck } from '../../../profiles/check/infer-check.ts';
import { commandOutcome } from './command.ts';
import { defineTool } from './tool.ts';

const TIMEOUT_S = 900;
/** npm takes the arguments before `--` for its own. */
const NPM_SCRIPT = /^npm (?!.* --( |$))/;

export const runTests = defineTool({
  description: "Run the project's tests, or those at one path.",
  input: z.object({ path: z.string().optional() }),
  async run({ path }, context) {
    const { testCommand, config, workdir, root } = context.settings;
    const command = testCommand ?? config.race.check ?? inferCheck(workdir, root)?.command;
    if (!command) throw new Error('this project has no known test command; run its tests with bash');
    const line = path ? `${command}${NPM_SCRIPT.test(command) ? ' --' : ''} ${quote(path)}` : command;
    const outcome = await commandOutcome(['/bin/sh', '-c', line], context, TIMEOUT_S);
    return { ...outcome, output: `$ ${line}\n${outcome.output}` };
  },
});
