import type { Agent } from '../agent.ts';
import { messagesAsText } from '../conversation/as-text.ts';
import type { Guards } from '../guards.ts';
import type { Turn } from '../turn.ts';

/** What a role needs besides the main agent. */
export interface RoleContext {
  turn: Turn;
  guards: Guards;
  /** The part of the system prompt that describes the project. */
  context: string;
}

/** Small enough for a local model's window. */
const BRIEF_TOKENS = 16_000;

/** The main conversation so far, as a question for a model that took no part in it. */
export function conversationAsQuestion({ conversation: { messages }, task }: Agent): string {
  if (messages.length === 1) return task.content;
  return `The conversation so far:\n\n${messagesAsText(messages, BRIEF_TOKENS)}\n\nThe task now:\n${task.content}`;
}
