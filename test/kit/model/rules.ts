// What the live services refuse or hold back, as their manuals and their users' reports describe it.
// Where a service would silently do worse, as Z.ai does when it drops reasoning, the request is refused here.
import type { IncomingHttpHeaders } from 'node:http';
import { signatureOf } from './chat.ts';
import type { Step } from './script.ts';
import type { Reply } from './wire.ts';

/** Z.ai takes this key only at the endpoint of its coding plan. */
export const CODING_PLAN_KEY = 'coding-plan-key';
/** OpenAI gives this key's organisation no summaries of reasoning. */
export const UNVERIFIED_KEY = 'unverified-key';

const OFFERED = ['gpt-6.1-sol', 'claude-opus-5-5', 'claude-sonnet-5-5'];
const RETIRED = /^claude-sonnet-4-20250514$|no-such-model/;

interface Message {
  role: string;
  reasoning_content?: string;
  reasoning_details?: { text?: string; signature?: string }[];
}

interface Body {
  max_tokens?: number;
  thinking?: { type?: string; display?: string; budget_tokens?: number; clear_thinking?: boolean };
  reasoning?: { summary?: string };
  reasoning_effort?: string;
  generationConfig?: { thinkingConfig?: { includeThoughts?: boolean } };
  tools?: unknown[];
  messages?: Message[];
}

interface Request {
  api: string;
  path: string;
  model: string;
  headers: IncomingHttpHeaders;
  body: Body;
}

const invalid = (message: string): Step => ({ status: 400, message });
const isAdaptiveOnly = (model: string): boolean => /claude-\w+-5/.test(model);
const repliesIn = ({ messages = [] }: Body): Message[] => messages.filter(({ role }) => role === 'assistant');
const hasKey = ({ headers }: Request, key: string): boolean => headers.authorization === `Bearer ${key}`;

const RULES: Record<string, (request: Request) => Step | false> = {
  anthropic({ model, body: { thinking, max_tokens = 0 } }) {
    if (isAdaptiveOnly(model) && thinking?.type === 'enabled') return invalid('mock: thinking has no budget here');
    if (/-4-5/.test(model) && thinking?.type === 'adaptive') return invalid('mock: thinking cannot be adaptive here');
    if (max_tokens <= (thinking?.budget_tokens ?? 0)) return invalid('mock: the budget must be below max_tokens');
    const limit = /claude-\w+-4-5/.test(model) ? 64_000 : model.startsWith('claude') ? 128_000 : 131_072;
    return max_tokens > limit && invalid(`mock: max_tokens is above ${limit}`);
  },

  responses: (request) =>
    hasKey(request, UNVERIFIED_KEY) &&
    request.body.reasoning?.summary !== undefined &&
    invalid('mock: only a verified organisation gets reasoning summaries'),

  chat(request) {
    const { path, model, body } = request;
    const replies = repliesIn(body);
    if (/^gpt-(5\.[6-9]|[6-9])|deployment/.test(model) && body.tools && body.reasoning_effort !== 'none')
      return invalid(`mock: ${model} takes function tools only at /v1/responses`);
    if (path.includes('/api/paas/') && hasKey(request, CODING_PLAN_KEY))
      return { status: 429, body: { error: { code: '1113', message: '余额不足' } } };
    if (
      path.includes('/api/paas/') &&
      body.thinking?.clear_thinking !== false &&
      replies.some((one) => one.reasoning_content)
    )
      return invalid('mock: the earlier reasoning would be dropped');
    if (model.startsWith('deepseek') && replies.some((one) => one.reasoning_content === undefined))
      return invalid('mock: reasoning_content must be passed back');
    const isUnsigned = ({ reasoning_content, reasoning_details = [] }: Message): boolean =>
      Boolean(reasoning_content) ||
      reasoning_details.some(({ text = '', signature }) => signature !== signatureOf(text));
    return path.startsWith('/openrouter/') && replies.some(isUnsigned) && invalid('mock: invalid signature');
  },
};

export function refusalOf(request: Request): Step | undefined {
  if (RETIRED.test(request.model)) return { status: 404, message: `mock: the model ${request.model} does not exist` };
  return RULES[request.api]?.(request) || undefined;
}

/** The scripted reply as the service would give it: thinking only if it was asked for, and a cache only if marked. */
export function asServed(reply: Reply, { api, path, model, body }: Request): Reply {
  if (api === 'anthropic' && isAdaptiveOnly(model) && body.thinking?.display !== 'summarized')
    return { ...reply, think: '', say: reply.calls.length > 0 ? '' : reply.say };
  const isAsked = {
    anthropic: body.thinking !== undefined,
    responses: body.reasoning?.summary !== undefined,
    gemini: body.generationConfig?.thinkingConfig?.includeThoughts === true,
  }[api];
  const { input, cached } = reply.tokens;
  const isUncached = api === 'chat' && model.includes('claude') && !JSON.stringify(body).includes('"cache_control"');
  return {
    ...reply,
    think: isAsked === false ? '' : reply.think,
    tokens: isUncached ? { ...reply.tokens, input: input + cached, cached: 0 } : reply.tokens,
    service: path.startsWith('/openrouter/') ? 'openrouter' : model.startsWith('grok') ? 'xai' : undefined,
  };
}

export function modelList(path: string): object {
  if (path.endsWith('/tags')) return { models: OFFERED.map((name) => ({ name })) };
  if (path.includes('/v1beta/')) return { models: OFFERED.map((name) => ({ name: `models/${name}` })) };
  return { data: OFFERED.map((id) => ({ id })) };
}
