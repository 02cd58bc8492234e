/// <reference lib="es2024.string" />
import type { Image } from '../../../events/attachment.ts';
import type { Message } from '../../../events/message.ts';
import type { ProviderData } from '../model/provider-data.ts';

/**
 * A message in the own loop's history. Its text is well formed: clipping can split an emoji, and providers refuse the
 * half.
 */
export interface LoopMessage extends Message {
  provider_data?: ProviderData;
}

export function userMessage(content: string, images: readonly Image[] = []): LoopMessage {
  const attached = images.length > 0 && { provider_data: { format: 1 as const, images: [...images] } };
  return { role: 'user', content: content.toWellFormed(), ...attached };
}

/** Text from Chimera to the model, marked so that it does not take them for the user's. */
export function reminder(text: string): LoopMessage {
  return userMessage(`<system-reminder>\n${text}\n</system-reminder>`);
}

export function toolResultMessage(callId: string, text: string, failed: boolean): LoopMessage {
  const content = text.trim() ? text.toWellFormed() : '(no output)';
  return { role: 'tool', content, call_id: callId, ...(failed && { provider_data: { format: 1, failed } }) };
}
