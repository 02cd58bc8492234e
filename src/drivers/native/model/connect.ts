import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider';
import type { Route } from '../../../profiles/models/routing.ts';
import { connectOllama } from './ollama.ts';
import { post } from './post.ts';
import type { SendRequest } from './request.ts';

const MAX_OUTPUT_TOKENS = 32_000;

/**
 * Each provider's package loads at first use. A route with no key passes an empty one:
 * given none, a package would send the vendor's key from the environment to whatever host the route names.
 */
const CONNECTORS: Record<Route['protocol'], (route: Route, window: number) => Promise<SendRequest>> = {
  async anthropic({ baseUrl, modelId, key, bearer }, window) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const credentials = bearer && key ? { authToken: key } : { apiKey: key ?? '' };
    const model = createAnthropic({ baseURL: versioned(baseUrl, 'v1'), fetch: post, ...credentials })(modelId);
    // This API needs a limit, and counts it against the window. Compaction keeps a quarter of the window free.
    const maxOutputTokens = Math.min(MAX_OUTPUT_TOKENS, Math.floor(window / 4));
    return (call) => stream(model, { ...call, maxOutputTokens });
  },

  async openai(route, window) {
    if (!needsResponsesApi(route)) return CONNECTORS['openai-compatible'](route, window);
    const { createOpenAI } = await import('@ai-sdk/openai');
    const model = createOpenAI({ baseURL: route.baseUrl, apiKey: route.key ?? '', fetch: post }).responses(
      route.modelId,
    );
    // Left to itself, this API stores the conversation and makes every optional argument a required one.
    const providerOptions = { openai: { store: false } };
    return (call) =>
      stream(model, { ...call, providerOptions, tools: call.tools?.map((tool) => ({ ...tool, strict: false })) });
  },

  async 'openai-compatible'({ baseUrl, modelId, key }) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const settings = { name: 'chat', baseURL: baseUrl, apiKey: key ?? '', includeUsage: true, fetch: post };
    const model = createOpenAICompatible(settings)(modelId);
    return (call) => stream(model, call);
  },

  async google({ baseUrl, modelId, key }) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const settings = { baseURL: versioned(baseUrl, 'v1beta'), apiKey: key ?? '', fetch: post };
    const model = createGoogleGenerativeAI(settings)(modelId);
    return (call) => stream(model, call);
  },

  ollama: async (route, window) => connectOllama(route, window),
};

export function connect(route: Route, window: number): Promise<SendRequest> {
  return CONNECTORS[route.protocol](route, window);
}

async function stream(model: LanguageModelV3, call: LanguageModelV3CallOptions): ReturnType<SendRequest> {
  return (await model.doStream(call)).stream;
}

/** The vendors' own tools take a base URL without the version; people write it both ways. */
function versioned(baseUrl: string, version: string): string {
  const base = baseUrl.replace(/\/$/, '');
  return /\/v\d\w*$/.test(base) ? base : `${base}/${version}`;
}

/** Only Responses carries reasoning from step to step and serves the Codex models, but many gateways lack it. */
function needsResponsesApi({ baseUrl, modelId }: Route): boolean {
  return new URL(baseUrl).hostname.endsWith('api.openai.com') || modelId.includes('codex');
}
