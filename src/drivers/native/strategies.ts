import type { LoopName } from '../../profiles/models/presets.ts';
import type { Agent } from './agent.ts';
import { reminder } from './conversation/message.ts';
import { type LoopEnding, runLoop } from './loop.ts';
import type { Reply } from './model/reply.ts';
import { asReasoning, type Streamed } from './streamed.ts';

const SAMPLES = 3;
const PICK =
  'You are given a task and numbered answers to it. Reply with the number of the best answer, and nothing else.';
const CALLS_BETWEEN_REVIEWS = 3;
const REFLECT =
  'Review your work so far in a few sentences: what worked, what did not, and whether the approach still holds. Then carry on in the same reply.';
const PLAN =
  'First only plan. Read what you need, change nothing, and reply with a numbered plan. You will then be asked to carry it out.';
const EXECUTE = 'Now carry out your plan, step by step.';

/** A way of working. Each wraps the one loop. */
export type Strategy = (agent: Agent) => Streamed<LoopEnding>;

function instructed(instruction: string): Strategy {
  return (agent) => runLoop({ ...agent, system: `${agent.system}\n\n${instruction}` });
}

export const STRATEGIES: Record<LoopName, Strategy> = {
  plan: instructed(
    'Before you change anything, write a short numbered plan. Then follow it in the same turn, and say so when you depart from it.',
  ),
  tdd: instructed(
    'Work test first. Write a test that fails for the right reason and run it to see it fail. Only then write the code that makes it pass, and run the tests again.',
  ),
  'plan-execute': planThenExecute,
  reflexion: withReflection,
  tot: withSampling,
};

/** Takes the first reply that calls no tool as a plan, then runs it. */
async function* planThenExecute(agent: Agent): Streamed<LoopEnding> {
  agent.conversation.add(reminder(PLAN));
  const ending = yield* runLoop(agent);
  if (ending !== 'completed') return ending;
  agent.conversation.add(reminder(EXECUTE));
  return yield* runLoop(agent);
}

/** Has the model review its own work every few tool calls. */
function withReflection(agent: Agent): Streamed<LoopEnding> {
  let calls = 0;
  async function* respond(current: Agent): Streamed<Reply> {
    if (calls >= CALLS_BETWEEN_REVIEWS) {
      current.conversation.add(reminder(REFLECT));
      calls = 0;
    }
    const reply = yield* agent.respond(current);
    calls += reply.calls.length;
    return reply;
  }
  return runLoop({ ...agent, respond });
}

/** Samples several replies a step. It uses the first that calls a tool, or else the one that the model picks. */
function withSampling(agent: Agent): Streamed<LoopEnding> {
  async function* respond(current: Agent): Streamed<Reply> {
    // One at a time: a budget can stop them, and the later ones read the first one's prompt from the cache.
    const samples: [Reply, ...Reply[]] = [yield* asReasoning(agent.respond(current))];
    while (samples.length < SAMPLES) samples.push(yield* asReasoning(agent.respond(current)));
    const chosen = samples.find(({ calls }) => calls.length > 0) ?? (yield* pick(current, samples));
    if (chosen.text) yield { type: 'assistant_chunk', data: chosen.text };
    return chosen;
  }
  return runLoop({ ...agent, respond });
}

async function* pick({ model, task }: Agent, samples: [Reply, ...Reply[]]): Streamed<Reply> {
  const [first] = samples;
  if (samples.every(({ text }) => text === first.text)) return first;
  const answers = samples.map(({ text }, index) => `Answer ${index + 1}:\n${text}`);
  const choice = yield* model.ask(PICK, [`Task:\n${task.content}`, ...answers].join('\n\n'));
  return samples[Number(choice.match(/\d+/)?.[0]) - 1] ?? first;
}
