import { NO_USAGE, promptTokens, type Usage } from '../../../events/usage.ts';
import type { Route } from '../../../profiles/models/routing.ts';

/** What the price table knows of a model. */
export interface ModelInfo {
  window: number | null;
  /** The cost of one request. Prices have tiers by the size of the prompt, so a sum of requests cannot be priced. */
  costOf(usage: Usage): number | null;
}

export async function lookUp({ modelId, priceProvider }: Route): Promise<ModelInfo> {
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
    window: price(NO_USAGE)?.model.context_window ?? null,
    costOf: (usage) => price(usage)?.total_price ?? null,
  };
}
