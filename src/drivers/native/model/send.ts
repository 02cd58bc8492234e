import type { Route } from '../../../profiles/models/route.ts';
import { sendChat } from './chat.ts';
import { endpointOf } from './endpoint.ts';
import { sendOllama } from './ollama.ts';
import type { ModelCall, ReplyStream } from './request.ts';
import type { RequestOptions } from './request-options.ts';

/** Anthropic's API needs a limit, even for a model of which none is known. */
const ASSUMED_MAX_OUTPUT = 32_000;
const MIN_THINKING_TOKENS = 1024;

type Send = (call: ModelCall, route: Route, options: RequestOptions) => Promise<ReplyStream>;

/**
 * Each provider's package loads at first use. A route with no key passes an empty one:
 * given none, a package would send the vendor's key from the environment to whatever host the route names.
 */
const SENDERS: Record<RequestOptions['api'], Send> = {
  async anthropic({ window, room, ...call }, route, options) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const credentials = route.bearer && route.key ? { authToken: route.key } : { apiKey: route.key ?? '' };
    const model = createAnthropic({ ...endpointOf(route, options), ...credentials })(route.modelId);
    const { thinking: kind, thinkingTokens = 0, maxOutput = ASSUMED_MAX_OUTPUT, effort } = options;
    // A budget that changed with the room left would empty the cache, so it is set by the least room there can be.
    const fitting = Math.min(thinkingTokens, Math.floor(Math.min(maxOutput / 2, window / 8)));
    const budgetTokens = fitting >= MIN_THINKING_TOKENS ? fitting : 0;
    const budgeted = budgetTokens > 0 ? { type: 'enabled', budgetTokens } : undefined;
    // Without `display`, thinking comes back empty, and with it all that Claude says between tool calls.
    const thinking = kind === 'adaptive' ? { type: 'adaptive', display: 'summarized' } : budgeted;
    // The package adds the budget to this limit.
    const maxOutputTokens = Math.min(maxOutput, room) - budgetTokens;
    return (await model.doStream({ ...call, maxOutputTokens, providerOptions: { anthropic: { thinking, effort } } }))
      .stream;
  },

  async responses({ prompt, tools, abortSignal }, route, options) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const model = createOpenAI({ ...endpointOf(route, options), apiKey: route.key ?? '' }).responses(route.modelId);
    const reasoning = { reasoningEffort: options.effort, reasoningSummary: options.thinking && 'auto' };
    // Left to itself, this API stores the conversation and makes every optional argument a required one.
    const providerOptions = { openai: { store: false, ...reasoning } };
    const lenient = tools?.map((tool) => ({ ...tool, strict: false }));
    const call = { prompt, tools: lenient, abortSignal, providerOptions, maxOutputTokens: options.maxOutput };
    return (await model.doStream(call)).stream;
  },

  async google({ prompt, tools, abortSignal }, route, options) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const model = createGoogleGenerativeAI({ ...endpointOf(route, options), apiKey: route.key ?? '' })(route.modelId);
    const { thinking, effort: thinkingLevel, thinkingTokens: thinkingBudget, maxOutput: maxOutputTokens } = options;
    const thinkingConfig = thinking && { includeThoughts: true, thinkingLevel, thinkingBudget };
    const providerOptions = { google: { thinkingConfig } };
    return (await model.doStream({ prompt, tools, abortSignal, maxOutputTokens, providerOptions })).stream;
  },

  chat: sendChat,
  ollama: sendOllama,
};

/** Sends one request. It resolves once the provider has begun to answer. */
export function send(call: ModelCall, route: Route, options: RequestOptions): Promise<ReplyStream> {
  return SENDERS[options.api](call, route, options);
}
