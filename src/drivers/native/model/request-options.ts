import { type Effort, nearestEffort } from '../../../events/effort.ts';
import { type Traits, traitsOf } from '../../../profiles/models/known-models.ts';
import type { Route } from '../../../profiles/models/route.ts';
import { isClaudeModel } from '../../../profiles/models/routing.ts';

const USUAL_EFFORTS = ['low', 'medium', 'high'];
const THINKING_TOKENS: Record<Effort, number> = { low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 31_999 };
/** The services whose chat completions cut a reply short of the model's limit, unless they are told that limit. */
const LOW_DEFAULT_OUTPUT = ['zai', 'deepseek'];

/** How a model is asked. fallbacks.ts changes a part that its endpoint refuses. */
export interface RequestOptions {
  api: 'anthropic' | 'responses' | 'chat' | 'google' | 'ollama';
  baseUrl: string;
  /** Whether to ask for thinking that can be shown, and in which form. */
  thinking?: Traits['thinking'];
  /** The model's own level that is nearest to the user's. */
  effort?: Effort;
  /** For a model that takes its effort as a number of tokens. */
  thinkingTokens?: number;
  maxOutput?: number;
  images: boolean;
  /** Claude caches only what is marked, also behind a gateway that speaks chat completions. */
  cacheMarks: boolean;
}

export function requestOptionsFor(route: Route, effort: Effort | undefined): RequestOptions {
  const { thinking, efforts = USUAL_EFFORTS, maxOutput, textOnly } = traitsOf(route.modelId);
  const api = apiOf(route);
  const takesTokens = thinking === 'budget' && (api === 'anthropic' || api === 'google');
  const statesLimit = api === 'anthropic' || LOW_DEFAULT_OUTPUT.includes(route.service);
  // Gemini is left to choose its own budget. Anthropic's API needs one.
  const budgetLevel = effort ?? (api === 'anthropic' ? 'high' : undefined);
  return {
    api,
    baseUrl: route.baseUrl,
    thinking,
    effort: effort && nearestEffort(effort, efforts),
    thinkingTokens: takesTokens && budgetLevel ? THINKING_TOKENS[budgetLevel] : undefined,
    maxOutput: route.declared.max_output ?? (statesLimit ? maxOutput : undefined),
    images: !textOnly,
    cacheMarks: api === 'chat' && isClaudeModel(route.modelId),
  };
}

/** Only Responses carries reasoning from step to step, and from gpt-5.6 on only Responses takes tools. */
function apiOf({ protocol, service, modelId }: Route): RequestOptions['api'] {
  if (protocol !== 'openai' && protocol !== 'openai-compatible') return protocol;
  if (service === 'openrouter') return 'chat';
  return protocol === 'openai' || /^(gpt-\d|o[134]\b)|codex/i.test(modelId) ? 'responses' : 'chat';
}

/** A note for a model that does not get the effort that the user chose. */
export function effortNote(model: string, wanted: Effort | undefined, options: RequestOptions): string | null {
  if (!wanted || options.effort === wanted) return null;
  if (options.effort) return `${model} has no effort "${wanted}", so it works at "${options.effort}"`;
  return options.thinkingTokens ? null : `${model} has no setting for effort, so "${wanted}" is not sent`;
}
