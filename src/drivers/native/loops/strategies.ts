import type { LoopName } from '../../../profiles/models/presets.ts';
import type { Agent } from '../agent.ts';
import { type Ending, runLoop } from '../loop.ts';
import type { Work } from '../work.ts';
import { planThenExecute } from './plan-execute.ts';
import { withReflection } from './reflexion.ts';
import { withSampling } from './tot.ts';

/** A way of working. Each wraps the one loop. */
export type Strategy = (agent: Agent) => Work<Ending>;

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
