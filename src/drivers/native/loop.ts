import { ChimeraError } from '../../events/errors.ts';
import type { Agent } from './agent.ts';
import { respondWithinWindow } from './conversation/compaction.ts';
import { type LoopMessage, reminder } from './conversation/message.ts';
import { isEmpty } from './conversation/repair.ts';
import { Repetition } from './conversation/repetition.ts';
import type { Reply } from './model/reply.ts';
import type { Streamed } from './streamed.ts';

export type LoopEnding = 'completed' | 'max_turns' | 'loop_detected';

const WARN_AFTER_ROUNDS = 3;
const STOP_AFTER_ROUNDS = 5;

const REPEATING =
  'You are repeating the same calls and getting the same results. Try another way, or stop and say what is in the way.';
const CUT_OFF = 'Your reply ran into the output limit. Carry on from where it stopped, in smaller pieces.';
const EMPTY = 'Your reply was empty. Carry on with the task, or if it is done, give your account of it.';

/** Asks the model and runs its calls until it has nothing more to call. A cancel or a provider's failure throws. */
export async function* runLoop(agent: Agent): Streamed<LoopEnding> {
  const { conversation, toolbox, steps, steering } = agent;
  const repetition = new Repetition();
  let previous: Reply | undefined;

  while (!steps.exhausted) {
    conversation.add(...steering.splice(0));

    const reply = yield* respondWithinWindow(agent);
    steps.count(reply);
    conversation.addReply(reply);
    yield { type: 'assistant', data: { content: reply.text, usage: reply.usage } };
    assertCanContinue(reply, previous, agent.model.name);
    previous = reply;
    // Models at times reply with nothing. The same request would get the same again, so words are added to it.
    if (isBlank(reply)) conversation.add(reminder(EMPTY));
    else if (reply.calls.length === 0 && !reply.cutBy) {
      if (steering.length === 0) return 'completed';
      continue;
    }

    const results: LoopMessage[] = [];
    yield* toolbox.run(reply.calls, (result) => {
      results.push(result);
      conversation.add(result);
    });
    if (reply.cutBy) conversation.add(reminder(CUT_OFF));

    const rounds = repetition.add(reply.message, results);
    if (rounds >= STOP_AFTER_ROUNDS) return 'loop_detected';
    if (rounds === WARN_AFTER_ROUNDS) conversation.add(reminder(REPEATING));
  }
  return 'max_turns';
}

function isBlank({ message, cutBy }: Reply): boolean {
  return isEmpty(message) && !cutBy;
}

function assertCanContinue(reply: Reply, previous: Reply | undefined, model: string): void {
  const hints = ['word the task another way, or try another model'];
  if (reply.cutBy === 'content-filter') throw new ChimeraError(`the provider's filter stopped ${model}'s reply`, hints);
  if (previous && [previous, reply].every(isBlank))
    throw new ChimeraError(`${model} gave two empty replies in a row`, hints);
}
