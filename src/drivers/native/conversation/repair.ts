import type { Message } from '../../../events/message.ts';
import { providerDataSchema } from '../model/provider-data.ts';
import { type LoopMessage, reminder, toolResultMessage } from './message.ts';

const INTERRUPTED = 'The turn was stopped before this call finished. It may have had part of its effect, or none.';

/**
 * A history that every provider accepts, from one that was stopped or killed at any point or written by another
 * program: the user speaks first, no message is empty, and each call is answered once, straight after it is made.
 */
export function repair(history: readonly Message[]): LoopMessage[] {
  const messages: LoopMessage[] = [];
  const open = new Set<string>();
  const closeOpenCalls = (): void => {
    for (const id of open) messages.push(toolResultMessage(id, INTERRUPTED, true));
    open.clear();
  };

  for (const message of history.map(toLoopMessage)) {
    if (message.role === 'tool') {
      const { call_id: id = '', content, provider_data } = message;
      if (open.delete(id)) messages.push(toolResultMessage(id, content, provider_data?.failed ?? false));
    } else if (!isEmpty(message)) {
      closeOpenCalls();
      messages.push(message);
      for (const call of message.tool_calls ?? []) open.add(call.id);
    }
  }
  closeOpenCalls();
  return messages[0]?.role === 'assistant'
    ? [reminder('The start of this conversation is lost.'), ...messages]
    : messages;
}

export function isEmpty({ content, tool_calls }: Message): boolean {
  return !content.trim() && !tool_calls?.length;
}

/** A message makes sense without its provider data, so data that cannot be read is left out. */
function toLoopMessage({ provider_data, ...message }: Message): LoopMessage {
  const { data } = providerDataSchema.safeParse(provider_data);
  return data ? { ...message, provider_data: data } : message;
}
