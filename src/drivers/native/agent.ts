import type { Conversation } from './conversation/conversation.ts';
import type { Entry } from './conversation/entry.ts';
import type { Model } from './model/model.ts';
import type { Reply } from './model/reply.ts';
import type { Steps } from './steps.ts';
import type { Toolbox } from './tools/toolbox.ts';
import type { Work } from './work.ts';

/** All that the loop works with. A strategy or a role is the same loop, given an agent with some parts changed. */
export interface Agent {
  model: Model;
  system: string;
  toolbox: Toolbox;
  conversation: Conversation;
  /** The message that set the work. Compaction keeps it word for word. */
  task: Entry;
  steps: Steps;
  /** The share of the window at which the conversation is compacted. */
  compactAt: number;
  /** What the user has said in mid-turn and the model has not yet seen. */
  steering: string[];
  /** Gets the next reply. */
  respond(agent: Agent): Work<Reply>;
}

export function respond({ model, system, conversation, toolbox }: Agent): Work<Reply> {
  return model.reply({ system, messages: conversation.entries, tools: toolbox.definitions });
}
