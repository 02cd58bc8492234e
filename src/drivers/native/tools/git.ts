import { split } from 'shlex';
import * as z from 'zod';
import { commandOutcome } from './command.ts';
import { defineTool } from './tool.ts';

export const git = defineTool({
  description: 'Run git with these arguments, such as "diff --stat". No shell is involved.',
  input: z.object({ command: z.string() }),
  run({ command }, context) {
    const words = split(command);
    return commandOutcome(['git', ...(words[0] === 'git' ? words.slice(1) : words)], context);
  },
});
