import { NO_USAGE, promptTokens, type Usage } from '../../../events/usage.ts';
import { traitsOf } from '../../../profiles/models/known-models.ts';
import type { Route } from '../../../profiles/models/route.ts';
import { isClaudeModel } from '../../../profiles/models/routing.ts';

/** What Anthropic charges for writing a prompt to its cache, as a multiple of the input price. */
const CLAUDE_CACHE_WRITE = 1.25;

export interface ModelInfo {
  window: number | null;
  /** The cost of one request. Prices have tiers by the size of the prompt, so a sum of requests cannot be priced. */
  costOf(usage: Usage): number | null;
}

/** What the user's `[models]` says of a model, or else the price table. */
export async function lookUp(route: Route): Promise<ModelInfo> {
  const listed = await listedInfo(route);
  return {
    window: route.declared.window ?? listed.window,
    costOf: (usage) => declaredCost(route, usage) ?? listed.costOf(usage),
  };
}

/** Whether the cost of this model's requests will be known. OpenRouter gives it with each reply. */
export async function hasPrice(route: Route): Promise<boolean> {
  return route.service === 'openrouter' || (await lookUp(route)).costOf(NO_USAGE) !== null;
}

function declaredCost({ declared, modelId }: Route, usage: Usage): number | null {
  const { input_price: input, output_price: output, cached_price: cached } = declared;
  if (input === undefined || output === undefined) return null;
  const perMillion =
    usage.input_tokens * input +
    usage.cache_read_input_tokens * (cached ?? input) +
    usage.cache_creation_input_tokens * input * (isClaudeModel(modelId) ? CLAUDE_CACHE_WRITE : 1) +
    usage.output_tokens * output;
  return perMillion / 1e6;
}

async function listedInfo({ modelId, priceProvider }: Route): Promise<ModelInfo> {
  // Whoever runs such a server sets its window, whatever the model could take.
  if (priceProvider === null) return { window: null, costOf: () => null };
  const { calcPrice } = await import('@pydantic/genai-prices');
  const price = (usage: Usage): ReturnType<typeof calcPrice> => {
    const tokens = {
      input_tokens: promptTokens(usage),
      cache_read_tokens: usage.cache_read_input_tokens,
      cache_write_tokens: usage.cache_creation_input_tokens,
      output_tokens: usage.output_tokens,
    };
    return calcPrice(tokens, modelId, { providerId: priceProvider });
  };
  return {
    window: price(NO_USAGE)?.model.context_window ?? traitsOf(modelId).window ?? null,
    costOf: (usage) => price(usage)?.total_price ?? null,
  };
}
