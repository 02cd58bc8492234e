/** Tokens, under the names that providers use. `input_tokens` leaves out cache reads and cache writes. */
export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

export const NO_USAGE: Readonly<Usage> = Object.freeze({
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
});

export function addUsage(total: Usage | null, more: Usage): Usage {
  const sum = total ?? NO_USAGE;
  return {
    input_tokens: sum.input_tokens + more.input_tokens,
    output_tokens: sum.output_tokens + more.output_tokens,
    cache_read_input_tokens: sum.cache_read_input_tokens + more.cache_read_input_tokens,
    cache_creation_input_tokens: sum.cache_creation_input_tokens + more.cache_creation_input_tokens,
  };
}

/** The whole prompt, cached or not. */
export function promptTokens(usage: Usage): number {
  return usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
}

/** What one turn has used. A part that the worker did not report is null, never 0. */
export interface TurnUse {
  usage: Usage | null;
  costUsd: number | null;
  /** The turn's steps: replies of the model to the main agent. */
  turnCount: number | null;
  /** The tokens and the cost are lower bounds: a reply was cut off before its usage came, or a model has no price. */
  partial?: boolean;
  /** Only the tokens are lower bounds: the agent reports its whole cost, but the tokens of just some replies. */
  usageIsPartial?: boolean;
  /** The cache counts in `usage` were not reported. */
  cacheUnknown?: boolean;
}

/** What a running turn has used so far. */
export interface Progress extends TurnUse {
  /** The size of the latest prompt, and of the window that it has to fit. */
  contextTokens?: number;
  contextWindow?: number;
}
