import type { Conversation } from './conversation/conversation.ts';
import type { LoopMessage } from './conversation/message.ts';
import type { Model } from './model/model.ts';
import type { Reply } from './model/reply.ts';
import type { Steps } from './steps.ts';
import type { Streamed } from './streamed.ts';
import type { Toolbox } from './tools/toolbox.ts';

/** All that the loop works with. A strategy or a role is the same loop, given an agent with some parts changed. */
export interface Agent {
  model: Model;
  system: string;
  toolbox: Toolbox;
  conversation: Conversation;
  /** The message that set the work. Compaction keeps it word for word. */
  task: LoopMessage;
  steps: Steps;
  /** The share of the window at which the conversation is compacted. */
  compactAt: number;
  /** What the user has said in mid-turn and the model has not yet seen. */
  steering: LoopMessage[];
  /** Gets the next reply. */
  respond(agent: Agent): Streamed<Reply>;
}

export function respond({ model, system, conversation, toolbox }: Agent): Streamed<Reply> {
  return model.reply({ system, messages: conversation.messages, tools: toolbox.definitions });
}
