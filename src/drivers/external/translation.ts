import type { Session } from '../../events/driver.ts';
import type { LoopEventBody } from '../../events/loop-event.ts';
import type { Progress } from '../../events/usage.ts';
import type { AgentResult } from '../agent/agent-driver.ts';
import type { Ending } from '../agent/turn.ts';

/** Turns what one run of an agent prints into events. It knows nothing of the process. */
export interface Translation {
  /** Takes the next piece of stdout. Throws when there is no point in letting the agent go on. */
  feed(text: string): void;
  /** Gives the result, after the last piece. `ending` is null if it never said how the turn ended. */
  finish(): Omit<AgentResult, keyof Ending> & { ending: Ending | null };
  readonly progress: Progress | null;
  /** Null until the agent has said who it is. */
  readonly session: Session | null;
  readonly tools: readonly string[];
}

export interface TranslationContext {
  emit(event: LoopEventBody): void;
  /** The cost that the agent last reported for the conversation that this run continues. Null for a new one. */
  earlierCostUsd: number | null;
  /** The hint to show when the provider rejects the login. */
  loginHint?: string;
  /** Gets each line that is a JSON object, before it is translated. */
  onLine?(line: Record<string, unknown>): void;
  /** The agent has called its question tool. */
  onQuestion?(question: string): void;
}
