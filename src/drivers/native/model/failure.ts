import { APICallError } from '@ai-sdk/provider';
import * as z from 'zod';
import { ChimeraError } from '../../../events/errors.ts';
import { oneLine } from '../../../events/plain-text.ts';
import { type Route, showEndpoint } from '../../../profiles/models/route.ts';

/**
 * Providers use different codes for these errors, so they are recognised by the text of the message or the response
 * body.
 */
const TOO_LONG =
  /(prompt|input) (is )?too long|context[ _](length|window|size|limit)|exceeds the maximum number of tokens|input tokens.* exceed|maximum prompt length|prompt exceeds max/i;
/** Google reports a bad key with a 400. */
const BAD_KEY = /API_KEY_INVALID/;
/** OpenAI and Z.ai report missing credit with a 429, but a retry does not help. */
const NO_CREDIT = /insufficient[_ ](quota|balance)|credit balance is too low|"code":\s*"?1113\b/i;
/** DeepSeek, Z.ai, xAI and OpenRouter report an unknown model with a 400. Azure calls it a deployment. */
const NO_MODEL =
  /model_not_found|DeploymentNotFound|(unknown|invalid) model|not a valid model|model.{0,80}\b(not exist|not found)/i;
const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND'];
/** Node's codes for a certificate that it refuses. */
const UNTRUSTED = /(^|_)CERT(_|$)|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$/;

/** Streams report an error as a string, an Error or the provider's own JSON. */
const causeSchema = z
  .object({ message: z.string(), code: z.unknown(), cause: z.unknown(), error: z.unknown() })
  .partial();

type FailureCause = 'unreachable' | 'untrusted' | 'proxy_login' | 'bad_key' | 'no_credit' | 'too_long' | 'not_found';

/** A request that the provider did not answer, in words for the user. */
export class ModelFailure extends ChimeraError {
  /** A `temporary` failure is worth a retry; `too_long` needs a shorter prompt. */
  readonly kind: 'temporary' | 'too_long' | 'permanent';
  /** How long the provider asked us to wait. */
  readonly retryAfterMs: number | null;
  readonly reason: FailureCause | null;
  /** 0 if the endpoint did not refuse the request. */
  readonly status: number;
  /** All that the endpoint said, to be searched and never shown. */
  readonly text: string;
  /** It says that the model is missing, where a bare 404 may be about the path. */
  readonly namesModel: boolean;

  constructor(error: unknown, route: Route) {
    const {
      statusCode: status = 0,
      responseHeaders = {},
      responseBody = '',
      isRetryable = true,
    } = APICallError.isInstance(error) ? error : {};
    const causes = causesOf(error);
    const deepest = causes.findLast(({ message, code }) => message || code);
    const words = oneLine(deepest?.message || String(deepest?.code ?? error), 400);
    const said = route.key ? words.replaceAll(route.key, '[masked]') : words;
    const codes = causes.map(({ code }) => String(code));
    const refused = status >= 300;
    const text = [said, ...codes, refused ? responseBody : ''].join('\n');
    const known = causeOf(status, codes, text);
    const what = refused ? `answered ${status}` : known === 'unreachable' ? 'cannot be reached' : 'failed';
    const through = route.proxy ? ` through the proxy ${showEndpoint(route.proxy)}` : '';
    super(
      `${route.modelId} at ${new URL(route.baseUrl).host}${through} ${what}: ${said}`,
      known ? [hintFor(known, route)] : [],
    );

    if (known === 'too_long') this.kind = known;
    else this.kind = known || (refused && !isRetryable) ? 'permanent' : 'temporary';
    this.reason = known;
    this.status = status;
    this.text = text;
    this.namesModel = NO_MODEL.test(text);
    this.retryAfterMs = retryAfterMs(responseHeaders, responseBody);
  }
}

function causesOf(error: unknown): z.infer<typeof causeSchema>[] {
  const { data } = causeSchema.safeParse(error);
  return data ? [data, ...causesOf(data.cause ?? data.error)] : [];
}

function causeOf(status: number, codes: string[], text: string): FailureCause | null {
  if (codes.some((code) => UNREACHABLE.includes(code))) return 'unreachable';
  if (codes.some((code) => UNTRUSTED.test(code))) return 'untrusted';
  if (status === 407) return 'proxy_login';
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return 'bad_key';
  if (status === 402 || NO_CREDIT.test(text)) return 'no_credit';
  // A rate limit on tokens (429) is worded much like a prompt that is too long.
  if (status !== 429 && (status === 413 || TOO_LONG.test(text))) return 'too_long';
  return status === 404 || (status === 400 && NO_MODEL.test(text)) ? 'not_found' : null;
}

function hintFor(known: FailureCause, { protocol, service, keyVariable, modelId, proxy, baseUrl }: Route): string {
  const isOllama = protocol === 'ollama';
  switch (known) {
    case 'proxy_login':
      return 'the proxy wants a login: write its URL as http://user:password@host:port';
    case 'unreachable':
      if (proxy) return `check the proxy, or add ${new URL(baseUrl).hostname} to NO_PROXY`;
      return isOllama ? 'start it with `ollama serve`, or set OLLAMA_HOST' : 'check the endpoint, and your network';
    case 'untrusted':
      return "check the endpoint; to trust your organisation's own authority, name its file in NODE_EXTRA_CA_CERTS";
    case 'bad_key':
      return keyVariable ? `check the key in ${keyVariable}` : 'the endpoint wants a key, and none is set for it';
    case 'no_credit':
      if (service === 'zai') return 'add credit to the account, or renew its coding plan';
      return 'add credit to the account, or raise its limit';
    case 'too_long':
      return 'shorten the task, or use a model with a larger window';
    case 'not_found':
      return isOllama ? `fetch the model with \`ollama pull ${modelId}\`` : "check the model's name and the endpoint";
  }
}

/** `Retry-After` holds seconds or a date. Google puts its wait in the body. */
function retryAfterMs(headers: Record<string, string>, body: string): number | null {
  const { 'retry-after': after = '', 'retry-after-ms': exact } = headers;
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const number = (text: string | undefined): number => (text ? Number(text) : Number.NaN);
  const waits = [number(exact), number(after) * 1000, Date.parse(after) - Date.now(), number(delay) * 1000];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? null : Math.max(0, wait);
}
