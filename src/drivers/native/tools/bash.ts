import * as z from 'zod';
import { findProgram } from '../../../process/find-program.ts';
import { commandOutcome, DEFAULT_TIMEOUT_S } from './command.ts';
import { defineTool } from './tool.ts';

const MAX_TIMEOUT_S = 1800;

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
