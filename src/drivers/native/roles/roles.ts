import { describeError } from '../../../events/errors.ts';
import { PRESETS } from '../../../profiles/models/presets.ts';
import { fusionFor, type RoleName } from '../../../profiles/models/roles.ts';
import type { Agent } from '../agent.ts';
import { messagesAsText } from '../conversation/as-text.ts';
import { Conversation } from '../conversation/conversation.ts';
import { reminder, userMessage } from '../conversation/message.ts';
import { runLoop } from '../loop.ts';
import { Steps } from '../steps.ts';
import type { Strategy } from '../strategies.ts';
import { asReasoning, note, type Streamed } from '../streamed.ts';
import { Toolbox } from '../tools/toolbox.ts';
import type { Turn } from '../turn.ts';
import { fuse } from './fusion.ts';
import { conversationAsQuestion, type RoleContext } from './role-context.ts';

const MAX_STEPS = 12;
const EXPLORE = `You explore a codebase for another engineer, who will do the task. Do not do it yourself.
Find the files, functions and tests that matter for it, and how the project does such things. Then report briefly, with exact paths and line numbers.`;
const APPROVED = /^\W*APPROVED\b/;
const PROMPTS = {
  plan: 'You plan a coding task for another engineer, who will carry it out. Reply with a short numbered plan: which files change and how, and how to check the result.',
  review:
    "You review another engineer's work on a task, from the record of what they did. Look for mistakes, for parts of the task left undone and for claims that were not checked. If there are none that matter, reply APPROVED and nothing else. Otherwise list them.",
};

/** Explore, plan, edit, review, and one round to answer the review. A role that has no model is left out. */
export function withRoles(roleContext: RoleContext, strategy: Strategy): Strategy {
  const { turn } = roleContext;
  const { roles, explorer, model } = turn.settings;
  const exploring = roles?.explore ?? (explorer ? model : null);

  return async function* (agent) {
    const { conversation, toolbox, steps } = agent;
    const findings = yield* runRole(turn, 'explore', exploring, (name) => explore(roleContext, agent, name));
    if (findings)
      conversation.add(reminder(`Another model explored the project for this task. Its report:\n\n${findings}`));
    const plan = yield* runRole(turn, 'plan', roles?.plan, (name) => advise(roleContext, agent, 'plan', name));
    if (plan)
      conversation.add(
        reminder(`Another model planned this task. Follow its plan where the code bears it out.\n\n${plan}`),
      );

    const ending = yield* strategy(roles?.edit ? recordingEditRole(turn, agent, roles.edit) : agent);
    if (ending !== 'completed' || !toolbox.mayHaveChangedFiles || steps.exhausted) return ending;

    const review = yield* runRole(turn, 'review', roles?.review, (name) => advise(roleContext, agent, 'review', name));
    if (!review || APPROVED.test(review)) return ending;
    conversation.add(
      reminder(
        `Another model reviewed your work. Mend what it is right about, then give your final answer again.\n\n${review}`,
      ),
    );
    return yield* runLoop(agent);
  };
}

/** The task can be done without a role, so one that fails is noted and left off the receipt. */
async function* runRole(
  turn: Turn,
  role: RoleName,
  model: string | null | undefined,
  work: (model: string) => Streamed<string>,
): Streamed<string> {
  if (!model) return '';
  yield note(`${role}: ${model}`);
  try {
    const said = yield* work(model);
    recordRole(turn, role, model);
    return said.trim();
  } catch (error) {
    turn.signal.throwIfAborted();
    yield note(`going on without the ${role} role: ${describeError(error)}`);
    return '';
  }
}

async function* advise(
  { turn, context }: RoleContext,
  agent: Agent,
  role: 'plan' | 'review',
  model: string,
): Streamed<string> {
  const { roles, config, fusion, model: own } = turn.settings;
  const system = `${PROMPTS[role]}\n\n${context}`;
  if (!roles?.[`fuse_${role}`]) return yield* (await turn.model(model)).ask(system, conversationAsQuestion(agent));
  return yield* fuse(
    turn,
    { ...(fusion ?? fusionFor(config, {}, own)), synthesizer: model },
    system,
    conversationAsQuestion(agent),
  );
}

/** The edit role goes on the receipt with its first reply, however the turn then ends. */
function recordingEditRole(turn: Turn, agent: Agent, model: string): Agent {
  const respond: Agent['respond'] = async function* (current) {
    const reply = yield* agent.respond(current);
    recordRole(turn, 'edit', model);
    return reply;
  };
  return { ...agent, respond };
}

function recordRole({ facts }: Turn, role: RoleName, model: string): void {
  facts.roles_used = { ...facts.roles_used, [role]: model };
}

/** Has a model look through the project in a conversation of its own, with tools that only read. Returns its report. */
async function* explore({ turn, guards, context }: RoleContext, main: Agent, name: string): Streamed<string> {
  const model = await turn.model(name);
  const tools = PRESETS.explore.tools.filter((tool) => guards.tools.includes(tool));
  const task = userMessage(conversationAsQuestion(main));
  const conversation = new Conversation();
  conversation.add(task);
  const system = `${EXPLORE}\n\n${context}`;
  const toolbox = new Toolbox(tools, turn, guards, model.window);

  const ending = yield* asReasoning(
    runLoop({ ...main, model, system, toolbox, conversation, task, steps: new Steps(MAX_STEPS), steering: [] }),
  );
  const last = conversation.messages.at(-1);
  if (ending === 'completed' && last?.role === 'assistant') return last.content;
  conversation.add(reminder('Stop exploring, and write your report now.'));
  return yield* model.ask(system, messagesAsText(conversation.messages, model.window / 2));
}
