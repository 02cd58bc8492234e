import { presentAttachments } from '../../cohort/stored-attachments.ts';
import type { Image } from '../../events/attachment.ts';

/** What the user sent to a lane. */
export interface UserMessage {
  text: string;
  /** As `storeAttachments` names them. */
  attachments: string[];
  /** What other lanes had asked, which the text may answer. */
  questions: string[];
}

export function joinMessages(messages: readonly UserMessage[]): UserMessage {
  return {
    text: messages.map(({ text }) => text).join('\n\n'),
    attachments: [...new Set(messages.flatMap(({ attachments }) => attachments))],
    questions: [...new Set(messages.flatMap(({ questions }) => questions))],
  };
}

/** The message as a worker gets it. The user's words come first, since a slash command counts only at the start. */
export function promptFor(message: UserMessage, raceDir: string): { prompt: string; images: Image[] } {
  const { text: attached, images } = presentAttachments(raceDir, message.attachments);
  const asked = message.questions.map((question) => `Another agent on this task had asked the user: ${question}`);
  return { prompt: [message.text, ...asked, attached].filter(Boolean).join('\n\n'), images };
}

/** An event names attachments only when there are some. */
export function attachmentsOf({ attachments }: UserMessage): { attachments?: string[] } {
  return attachments.length > 0 ? { attachments } : {};
}
