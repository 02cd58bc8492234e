import { type Agent, respond } from './agent.ts';
import type { Conversation } from './conversation/conversation.ts';
import { type LoopMessage, userMessage } from './conversation/message.ts';
import { type LoopEnding, runLoop } from './loop.ts';
import { withFusion } from './roles/fusion.ts';
import { withRoles } from './roles/roles.ts';
import { STRATEGIES } from './strategies.ts';
import { note, type Streamed } from './streamed.ts';
import { projectContext, WORKER_PROMPT } from './system-prompt.ts';
import { Toolbox } from './tools/toolbox.ts';
import type { Turn } from './turn.ts';

/** What the user has written in mid-turn. */
export interface Inbox {
  /** Goes in before the next request. */
  steering: LoopMessage[];
  /** Each waits until the model has finished. */
  followUps: LoopMessage[];
}

/** Puts the agent together from the settings, and has it work the task and then whatever the user has added. */
export async function* runAgent(
  turn: Turn,
  conversation: Conversation,
  task: LoopMessage,
  inbox: Inbox,
): Streamed<LoopEnding> {
  const { settings, steps } = turn;
  const { steering, followUps } = inbox;
  const guards = await turn.guards();
  if (guards.warning) yield note(guards.warning);
  const model = await turn.model(settings.roles?.edit ?? settings.model);
  turn.mainModel = model;
  const context = yield* projectContext(turn, guards, task.content);
  const agent: Agent = {
    model,
    system: `${WORKER_PROMPT}\n\n${context}`,
    toolbox: new Toolbox(guards.tools, turn, guards, model.window),
    compactAt: settings.contextBudget,
    conversation,
    task,
    steps,
    steering,
    respond,
  };

  const roleContext = { turn, guards, context };
  const strategy = settings.loop ? STRATEGIES[settings.loop] : runLoop;
  const work = withFusion(roleContext, withRoles(roleContext, strategy));
  let ending = yield* work(agent);
  while (ending === 'completed' && steering.length + followUps.length > 0) {
    if (steps.exhausted) return 'max_turns';
    const next = steering.shift() ?? followUps.shift() ?? userMessage('');
    conversation.add(next);
    ending = yield* work({ ...agent, task: next });
  }
  return ending;
}
