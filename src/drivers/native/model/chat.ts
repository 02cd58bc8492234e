// OpenAI's chat completions, and what each service that speaks them has added.
import type { LanguageModelV3Message, LanguageModelV3Usage } from '@ai-sdk/provider';
import * as z from 'zod';
import type { Route } from '../../../profiles/models/route.ts';
import { endpointOf } from './endpoint.ts';
import { cachePoints, type ModelCall, type ReplyStream } from './request.ts';
import type { RequestOptions } from './request-options.ts';

interface ChatMessage {
  role: string;
  content: string | object[] | null;
  reasoning_content?: string;
}

/** A piece of OpenRouter's `reasoning_details`, which hold the signatures that Claude and Gemini want back. */
const detailSchema = z.object({ type: z.string() }).catchall(z.json());
const detailsSchema = z.object({
  choices: z.array(z.object({ delta: z.object({ reasoning_details: z.array(detailSchema) }) })),
});
type Detail = z.infer<typeof detailSchema>;

const countsSchema = z.object({
  total_tokens: z.number().nullish(),
  prompt_tokens_details: z.object({ cache_write_tokens: z.number().nullish() }).nullish(),
});

export async function sendChat(call: ModelCall, route: Route, options: RequestOptions): Promise<ReplyStream> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const provider = createOpenAICompatible({
    ...endpointOf(route, options),
    name: 'chat',
    apiKey: route.key ?? '',
    includeUsage: true,
    transformRequestBody: (body) => ({
      ...body,
      ...reasoningFields(route, options),
      messages: adaptMessages(body.messages, route, options.cacheMarks && call.tools !== undefined),
    }),
  });
  const { stream } = await provider(route.modelId).doStream({
    prompt: call.prompt.map(withDetails),
    tools: call.tools,
    abortSignal: call.abortSignal,
    maxOutputTokens: options.maxOutput && Math.min(options.maxOutput, call.room),
    includeRawChunks: true,
  });
  return adaptReply(stream, route);
}

function reasoningFields({ service }: Route, { thinking, effort }: RequestOptions): object {
  if (service === 'openrouter') return { reasoning: effort ? { effort } : thinking && { enabled: true } };
  // Z.ai's general endpoint drops the reasoning of earlier steps unless it is told not to.
  const keep = service === 'zai' && thinking && { thinking: { type: 'enabled', clear_thinking: false } };
  return { reasoning_effort: effort, ...keep };
}

function adaptMessages(messages: ChatMessage[], { modelId }: Route, markCache: boolean): ChatMessage[] {
  const marked = markCache ? cachePoints(messages) : [];
  // DeepSeek refuses a reply of its own without this field, even if it had no reasoning.
  const required = /deepseek/i.test(modelId) && { reasoning_content: '' };
  return messages.map((message) => {
    if (message.role === 'assistant') return { ...required, ...message };
    if (!marked.includes(message)) return message;
    const parts = Array.isArray(message.content) ? message.content : [{ type: 'text', text: message.content }];
    return { ...message, content: [...parts.slice(0, -1), { ...parts.at(-1), cache_control: { type: 'ephemeral' } }] };
  });
}

/** The details are kept on a part of the reply. They go back on the message, in place of its plain reasoning. */
function withDetails(message: LanguageModelV3Message): LanguageModelV3Message {
  if (message.role !== 'assistant') return message;
  const { providerOptions } = message.content.find((part) => part.providerOptions?.openaiCompatible) ?? {};
  if (!providerOptions) return message;
  return { ...message, providerOptions, content: message.content.filter(({ type }) => type !== 'reasoning') };
}

async function* adaptReply(stream: ReplyStream, route: Route): ReplyStream {
  const details: Detail[] = [];
  for await (const part of stream) {
    if (part.type === 'raw') {
      const pieces = detailsSchema.safeParse(part.rawValue).data?.choices[0]?.delta.reasoning_details;
      for (const piece of pieces ?? []) addDetail(details, piece);
    } else if (part.type === 'finish') {
      const providerMetadata = { openaiCompatible: { reasoning_details: details } };
      if (details.length > 0) yield { type: 'reasoning-end', id: 'details', providerMetadata };
      yield { ...part, usage: billedUsage(part.usage, route) };
    } else yield part;
  }
}

/** Text and summaries stream in pieces, and a signature holds only for the whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' }[piece.type];
  if (!field || last?.type !== piece.type || last.index !== piece.index || last.signature) details.push(piece);
  else {
    const given = Object.entries(piece).filter(([, value]) => value !== null);
    Object.assign(last, Object.fromEntries(given), { [field]: `${last[field] ?? ''}${piece[field] ?? ''}` });
  }
}

/** xAI counts reasoning beside `completion_tokens`, not in it. Behind a gateway, only the total shows that. */
function billedUsage({ inputTokens, outputTokens, raw }: LanguageModelV3Usage, route: Route): LanguageModelV3Usage {
  const counts = countsSchema.safeParse(raw).data;
  const withReasoning = (outputTokens.total ?? 0) + (outputTokens.reasoning ?? 0);
  const isBeside = route.service === 'xai' || counts?.total_tokens === (inputTokens.total ?? 0) + withReasoning;
  return {
    inputTokens: { ...inputTokens, cacheWrite: counts?.prompt_tokens_details?.cache_write_tokens ?? undefined },
    outputTokens: isBeside ? { ...outputTokens, total: withReasoning } : outputTokens,
    raw,
  };
}
