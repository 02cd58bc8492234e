import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, JsonSchema>;
}

export interface OfferedTool {
  name: string;
  schema?: JsonSchema;
  /** It takes plain text, not JSON. */
  freeform?: boolean;
  namespace?: string;
}

export interface Turn {
  role: string;
  text: string;
  /** The ids of the calls that an assistant turn makes, or that a tool turn answers. */
  callIds?: string[];
}

/** What a request says, in the same words for every API. */
export interface Prompt {
  model: string;
  stream: boolean;
  system: string;
  tools: OfferedTool[];
  turns: Turn[];
  replySchema?: JsonSchema;
}

export interface Call extends OfferedTool {
  /** A string is sent as it is, so that a script can send broken JSON. */
  input: unknown;
}

/** `input` leaves out `cached`. */
export interface Tokens {
  input: number;
  cached: number;
  output: number;
  /** The part of `output` that was reasoning. */
  reasoning?: number;
}

export interface Reply {
  think: string;
  say: string;
  calls: Call[];
  tokens: Tokens;
  finishReason?: string;
  /** The service that is played, where the path or the model's name tells. */
  service?: 'openrouter' | 'xai';
}

/** A whole JSON body, or the frames of a stream. */
export type Answer = { json: unknown } | { contentType: string; frames: string[] };

export interface Api<Body = never> {
  name: string;
  path: RegExp;
  parse(body: Body, path: string): Prompt;
  answer(reply: Reply, prompt: Prompt, body: Body): Answer;
  error(status: number, message: string): unknown;
}

export type Content = string | { text?: string }[] | null | undefined;

export const newId = (prefix: string): string => `${prefix}${randomBytes(8).toString('hex')}`;

export const unixTime = (): number => Math.floor(Date.now() / 1000);

export const argumentsOf = ({ input }: Call): string => (typeof input === 'string' ? input : JSON.stringify(input));

/** Splits text in two, so that clients always have deltas to join. */
export function pieces(text: string): string[] {
  const chars = [...text];
  const middle = Math.ceil(chars.length / 2);
  return [chars.slice(0, middle).join(''), chars.slice(middle).join('')].filter(Boolean);
}

export function textOf(content: Content): string {
  return typeof content === 'string' ? content : (content ?? []).flatMap((part) => part.text ?? []).join('\n');
}

/** Server-sent events. An event that has a `type` is also named by it. */
export function eventStream(events: (object | string)[]): Answer {
  const frame = (event: object | string): string => {
    if (typeof event === 'string') return `data: ${event}\n\n`;
    return `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  };
  return { contentType: 'text/event-stream', frames: events.map(frame) };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function openAiError(status: number, message: string): unknown {
  const code = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' }[status] ?? null;
  return { error: { message, type: status >= 500 ? 'server_error' : 'invalid_request_error', param: null, code } };
}
