import type { LoopEventBody } from '../../events/loop-event.ts';

/** A task that yields events and then returns a value. It advances only when its reader asks for the next event. */
export type Streamed<Value = void> = AsyncGenerator<LoopEventBody, Value, void>;

export function note(text: string): LoopEventBody {
  return { type: 'system', data: text };
}

/** Shows the text of `work` as reasoning, because it is not the turn's answer. */
export async function* asReasoning<Value>(work: Streamed<Value>): Streamed<Value> {
  let value!: Value;
  async function* events(): Streamed {
    value = yield* work;
  }
  for await (const event of events()) {
    if (event.type === 'assistant_chunk') yield { type: 'thinking_chunk', data: event.data };
    else if (event.type !== 'assistant') yield event;
  }
  return value;
}

/** Runs `work` to its end, and drops its events. */
export async function withoutEvents<Value>(work: Streamed<Value>): Promise<Value> {
  let step = await work.next();
  while (!step.done) step = await work.next();
  return step.value;
}
