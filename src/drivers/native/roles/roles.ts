import { describeError } from '../../../events/errors.ts';
import { fusionFor, type RoleName } from '../../../profiles/models/roles.ts';
import type { Agent } from '../agent.ts';
import { reminder } from '../conversation/entry.ts';
import { runLoop } from '../loop.ts';
import type { Strategy } from '../loops/strategies.ts';
import type { Turn } from '../turn.ts';
import { note, type Work } from '../work.ts';
import { explore } from './explore.ts';
import { fuse } from './fusion.ts';
import { briefOf, type Stage } from './stage.ts';

const APPROVED = /^\W*APPROVED\b/;
const PROMPTS = {
  plan: 'You plan a coding task for another engineer, who will carry it out. Reply with a short numbered plan: which files change and how, and how to check the result.',
  review:
    "You review another engineer's work on a task, from the record of what they did. Look for mistakes, for parts of the task left undone and for claims that were not checked. If there are none that matter, reply APPROVED and nothing else. Otherwise list them.",
};

/** Explore, plan, edit, review, and one round to answer the review. A role that has no model is left out. */
export function withRoles(stage: Stage, strategy: Strategy): Strategy {
  const { turn } = stage;
  const { roles, explorer, model } = turn.settings;
  const exploring = roles?.explore ?? (explorer ? model : null);

  return async function* (agent) {
    const { conversation, toolbox, steps } = agent;
    const findings = yield* perform(turn, 'explore', exploring, (name) => explore(stage, agent, name));
    if (findings)
      conversation.add(reminder(`Another model explored the project for this task. Its report:\n\n${findings}`));
    const plan = yield* perform(turn, 'plan', roles?.plan, (name) => advise(stage, agent, 'plan', name));
    if (plan)
      conversation.add(
        reminder(`Another model planned this task. Follow its plan where the code bears it out.\n\n${plan}`),
      );

    const ending = yield* strategy(roles?.edit ? credited(turn, agent, roles.edit) : agent);
    if (ending !== 'completed' || !toolbox.mayHaveChangedFiles || steps.exhausted) return ending;

    const review = yield* perform(turn, 'review', roles?.review, (name) => advise(stage, agent, 'review', name));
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
async function* perform(
  turn: Turn,
  role: RoleName,
  model: string | null | undefined,
  work: (model: string) => Work<string>,
): Work<string> {
  if (!model) return '';
  yield note(`${role}: ${model}`);
  try {
    const said = yield* work(model);
    credit(turn, role, model);
    return said.trim();
  } catch (error) {
    turn.signal.throwIfAborted();
    yield note(`going on without the ${role} role: ${describeError(error)}`);
    return '';
  }
}

async function* advise({ turn, context }: Stage, agent: Agent, role: 'plan' | 'review', model: string): Work<string> {
  const { roles, config, fusion, model: own } = turn.settings;
  const system = `${PROMPTS[role]}\n\n${context}`;
  if (!roles?.[`fuse_${role}`]) return yield* (await turn.model(model)).ask(system, briefOf(agent));
  return yield* fuse(turn, { ...(fusion ?? fusionFor(config, {}, own)), synthesizer: model }, system, briefOf(agent));
}

/** The edit role goes on the receipt with its first reply, however the turn then ends. */
function credited(turn: Turn, agent: Agent, model: string): Agent {
  const respond: Agent['respond'] = async function* (current) {
    const reply = yield* agent.respond(current);
    credit(turn, 'edit', model);
    return reply;
  };
  return { ...agent, respond };
}

function credit({ facts }: Turn, role: RoleName, model: string): void {
  facts.roles_used = { ...facts.roles_used, [role]: model };
}
