import { PRESETS } from '../../../profiles/models/presets.ts';
import type { Agent } from '../agent.ts';
import { Conversation } from '../conversation/conversation.ts';
import { reminder, userEntry } from '../conversation/entry.ts';
import { transcript } from '../conversation/transcript.ts';
import { runLoop } from '../loop.ts';
import { Steps } from '../steps.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { aside, type Work } from '../work.ts';
import { briefOf, type Stage } from './stage.ts';

const MAX_STEPS = 12;
const EXPLORE = `You explore a codebase for another engineer, who will do the task. Do not do it yourself.
Find the files, functions and tests that matter for it, and how the project does such things. Then report briefly, with exact paths and line numbers.`;

/** Has a model look through the project in a conversation of its own, with tools that only read. Returns its report. */
export async function* explore({ turn, guards, context }: Stage, main: Agent, name: string): Work<string> {
  const model = await turn.model(name);
  const tools = PRESETS.explore.tools.filter((tool) => guards.tools.includes(tool));
  const task = userEntry(briefOf(main));
  const conversation = new Conversation();
  conversation.add(task);
  const system = `${EXPLORE}\n\n${context}`;
  const toolbox = new Toolbox(tools, turn, guards, model.window);

  const ending = yield* aside(
    runLoop({ ...main, model, system, toolbox, conversation, task, steps: new Steps(MAX_STEPS), steering: [] }),
  );
  const last = conversation.entries.at(-1);
  if (ending === 'completed' && last?.role === 'assistant') return last.content;
  conversation.add(reminder('Stop exploring, and write your report now.'));
  return yield* model.ask(system, transcript(conversation.entries, model.window / 2));
}
