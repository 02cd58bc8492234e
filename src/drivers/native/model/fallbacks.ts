import type { Route } from '../../../profiles/models/route.ts';
import type { ModelFailure } from './failure.ts';
import type { RequestOptions } from './request-options.ts';

const ZAI_GENERAL = /\/api\/paas\/v4$/;
const NO_SUCH_ROUTE = [404, 405, 501];

/** Another way to ask, for an endpoint that has refused a request. A refused request costs nothing. */
export interface Fallback {
  applies(options: RequestOptions, failure: ModelFailure, route: Route): boolean;
  change(options: RequestOptions): Partial<RequestOptions>;
  /** Begins the note that gives the refusal. */
  instead: string;
}

/** Whether the endpoint turned the request down for what is in it, in words that match. llama.cpp does so with a 500. */
function refusalMentions({ status, text }: ModelFailure, words: RegExp): boolean {
  return [400, 404, 415, 422, 500].includes(status) && words.test(text);
}

/** The first that applies is taken. */
export const FALLBACKS: readonly Fallback[] = [
  {
    applies: ({ baseUrl }, { reason }) => reason === 'no_credit' && ZAI_GENERAL.test(baseUrl),
    change: ({ baseUrl }) => ({ baseUrl: baseUrl.replace(ZAI_GENERAL, '/api/coding/paas/v4') }),
    instead: "trying /api/coding/paas/v4, the endpoint of Z.ai's coding plan",
  },
  {
    // An Azure deployment may have any name, so only the refusal shows it to be one of OpenAI's models.
    applies: ({ api }, failure) => api === 'chat' && refusalMentions(failure, /\/responses\b/),
    change: () => ({ api: 'responses' }),
    instead: 'trying the Responses API',
  },
  {
    applies: ({ api }, failure, { baseUrl }) =>
      api === 'responses' &&
      !new URL(baseUrl).hostname.endsWith('api.openai.com') &&
      !failure.namesModel &&
      (NO_SUCH_ROUTE.includes(failure.status) || refusalMentions(failure, /\/responses\b|responses api/i)),
    change: () => ({ api: 'chat' }),
    instead: 'trying chat completions',
  },
  {
    applies: ({ images }, failure) => images && refusalMentions(failure, /image|vision|multimodal/i),
    change: () => ({ images: false }),
    instead: 'going on without images',
  },
  {
    applies: ({ effort }, failure) =>
      effort !== undefined &&
      refusalMentions(failure, /effort|output_config|think(ing_?level| value)|support thinking/i),
    change: () => ({ effort: undefined }),
    instead: 'going on at its usual effort',
  },
  {
    // OpenAI gives summaries of reasoning only to organisations that it has verified.
    applies: ({ thinking }, failure) =>
      thinking !== undefined && refusalMentions(failure, /thinking|reasoning.summar/i),
    change: () => ({ thinking: undefined, thinkingTokens: undefined }),
    instead: 'going on without asking for its thinking',
  },
  {
    applies: ({ maxOutput }, failure) =>
      maxOutput !== undefined && refusalMentions(failure, /max_(completion_)?tokens/),
    change: () => ({ maxOutput: undefined }),
    instead: 'going on with the default limit on replies',
  },
  {
    applies: ({ cacheMarks }, failure) => cacheMarks && refusalMentions(failure, /cache_control/),
    change: () => ({ cacheMarks: false }),
    instead: 'going on without caching',
  },
];
