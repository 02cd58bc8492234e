import type { TurnUse } from '../../events/usage.ts';
import type { Route } from '../../profiles/models/routing.ts';
import { Meter } from './model/meter.ts';
import { Model } from './model/model.ts';
import { withoutEvents } from './streamed.ts';

export interface Question {
  system: string;
  prompt: string;
  signal?: AbortSignal;
}

/** One reply of a model, with no tools, and what it cost. Throws a ChimeraError when the provider fails. */
export async function ask(route: Route, question: Question): Promise<{ text: string } & Omit<TurnUse, 'turnCount'>> {
  const { system, prompt, signal = new AbortController().signal } = question;
  const meter = new Meter();
  const model = await Model.open({ route }, { meter, signal });
  const text = await withoutEvents(model.ask(system, prompt));
  return { text, ...meter.use };
}
