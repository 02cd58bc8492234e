// Without a notice, the model reads a stopped task and the next one as a single instruction, and carries out both.
import { type LoopMessage, reminder } from './message.ts';

const WHAT_HAPPENED = {
  cancelled: 'was cancelled before it finished, by the user or by a budget',
  error: 'failed with an error before it finished',
  max_turns: 'was stopped at its step limit before it finished',
  loop_detected: 'was stopped before it finished, because it kept repeating the same calls',
  interrupted: 'was interrupted before its final reply',
};
const WHAT_TO_DO =
  'Changes that it had made are still in place, unless you are told otherwise. Its requests no longer stand: do only what the next message asks. Go back to them only if that message says so, for example with "continue".';

export type EarlyEnding = keyof typeof WHAT_HAPPENED;

export function unfinishedTurnNotice(ending: EarlyEnding): LoopMessage {
  const notice = reminder(`The turn above ${WHAT_HAPPENED[ending]}. ${WHAT_TO_DO}`);
  return { ...notice, provider_data: { format: 1, endsTurn: true } };
}

/** Whether a history stops with neither a final reply nor a notice, as it does after a kill. */
export function endsInMidTurn(messages: readonly LoopMessage[]): boolean {
  const last = messages.at(-1);
  return last !== undefined && last.role !== 'assistant' && !last.provider_data?.endsTurn;
}
