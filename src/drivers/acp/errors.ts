import { RequestError } from '@agentclientprotocol/sdk';
import { ZodError } from 'zod';
import { describeError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import type { Exit } from '../../process/child.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import type { AgentProcess } from '../agent/launch.ts';
import { CANCELLED, COMPLETED, type Ending, failure } from '../agent/turn.ts';
import { errorDetailSchema } from './messages.ts';

const AUTH_REQUIRED = -32000;
const UNAUTHORIZED = 401;
const MAX_CAUSE_CHARS = 600;

export function runItYourselfHint({ command }: ExternalProfile): string {
  return `run \`${command.join(' ')}\` yourself to see that it starts, is logged in and speaks ACP on stdout`;
}

/** The message alone is often just "Internal error", with the cause in `data`. */
function causeOf({ message, data }: RequestError): string {
  const detail = errorDetailSchema.parse(data);
  return oneLine(message.includes(detail) ? message : `${message}: ${detail}`, MAX_CAUSE_CHARS);
}

function isLoginError(error: RequestError): boolean {
  return error.code === AUTH_REQUIRED || error.code === UNAUTHORIZED || /\b401\b/.test(causeOf(error));
}

/**
 * The agent refused one request and can take another. A login error does not count: only a new process sees a new
 * login.
 */
export function isRefusal(error: unknown): boolean {
  return error instanceof RequestError && !isLoginError(error);
}

/** Turns whatever a request to the agent threw into an error message with a hint. */
export function endingForError(
  error: unknown,
  profile: ExternalProfile,
  { process, exit }: { process: AgentProcess; exit: Exit | null },
): Ending {
  const { name, loginHint } = profile;
  if (error instanceof RequestError) {
    if (!isLoginError(error)) return failure(`${name} failed: ${causeOf(error)}`);
    const generic = `log in with the agent's own command, or list its key under env in [external_agents.${name}]`;
    return failure(`${name} is not logged in: ${causeOf(error)}`, loginHint ?? generic);
  }
  if (error instanceof ZodError)
    return failure(`${name} gave an answer that is not valid ACP`, runItYourselfHint(profile));
  if (!exit) return failure(describeError(error));
  const crash = process.crash(exit, ' before it answered');
  return exit.spawnError ? crash : failure(crash.error ?? '', runItYourselfHint(profile));
}

export function endingForStopReason(stopReason: string): Ending {
  if (stopReason === 'end_turn') return COMPLETED;
  if (stopReason === 'cancelled') return CANCELLED;
  if (stopReason === 'max_turn_requests') return { reason: 'max_turns', error: null };
  return { reason: stopReason, error: `the agent stopped with ${stopReason}` };
}
