import { setTimeout as sleep } from 'node:timers/promises';
import { ChimeraError } from '../../../events/errors.ts';
import { showSeconds } from '../../../events/figure.ts';
import type { Route } from '../../../profiles/models/routing.ts';
import { userMessage } from '../conversation/message.ts';
import { asReasoning, note, type Streamed } from '../streamed.ts';
import { lookUp, type ModelInfo } from './catalog.ts';
import { connect } from './connect.ts';
import { ModelFailure } from './failure.ts';
import type { Meter } from './meter.ts';
import { type Reply, readReply } from './reply.ts';
import { type ModelRequest, type SendRequest, toPrompt } from './request.ts';

const MAX_RETRIES = 6;
const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 5 * 60_000;
/** Ollama sets memory aside for the whole window, so this is less than most of its models could take. */
const OLLAMA_WINDOW = 32_768;
const ASSUMED_WINDOW = 128_000;

/** Where a request's cost is counted, and the signal that cancels it. */
export interface RequestContext {
  meter: Meter;
  signal: AbortSignal;
}

/** A model whose requests are counted by one meter and cancelled by one signal. */
export class Model {
  readonly name: string;
  /** The context window, if it was given, set or listed. */
  readonly knownWindow: number | null;
  /** The window to work within. It shrinks if the provider turns down a prompt that should have fitted. */
  window: number;
  readonly #route: Route;
  readonly #info: ModelInfo;
  readonly #context: RequestContext;
  #send: SendRequest | undefined;

  static async open(route: Route, context: RequestContext, window: number | null = null): Promise<Model> {
    return new Model(route, await lookUp(route), context, window);
  }

  private constructor(route: Route, info: ModelInfo, context: RequestContext, window: number | null) {
    this.name = route.modelId;
    this.knownWindow = window ?? (route.protocol === 'ollama' ? OLLAMA_WINDOW : info.window);
    this.window = this.knownWindow ?? ASSUMED_WINDOW;
    this.#route = route;
    this.#info = info;
    this.#context = context;
  }

  reply(request: ModelRequest): Streamed<Reply> {
    return withRetries(() => this.#attempt(request), this.#context.signal);
  }

  /** One question with no tools, whose answer is not the turn's. */
  async *ask(system: string, question: string): Streamed<string> {
    return (yield* asReasoning(this.reply({ system, messages: [userMessage(question)] }))).text;
  }

  async *#attempt(request: ModelRequest): Streamed<Reply> {
    const { meter, signal } = this.#context;
    signal.throwIfAborted();
    this.#send ??= await connect(this.#route, this.window);
    yield { type: 'stream_start', data: null };
    signal.throwIfAborted();

    const { prompt, origin } = toPrompt(request, this.#route);
    const tools = request.tools?.length ? request.tools : undefined;
    const startedAt = performance.now();
    let accepted = false;
    try {
      const stream = await this.#send({ prompt, tools, abortSignal: signal });
      accepted = true;
      const reply = yield* readReply(stream, origin);
      meter.record(reply.usage, reply.usage && this.#info.costOf(reply.usage), performance.now() - startedAt);
      return reply;
    } catch (error) {
      if (accepted || signal.aborted) meter.record(null, null, 0);
      signal.throwIfAborted();
      throw new ModelFailure(error, this.#route);
    }
  }
}

/** Retries after a temporary failure. It waits as long as the provider asks, or else twice as long each time. */
async function* withRetries<Value>(attempt: () => Streamed<Value>, signal: AbortSignal): Streamed<Value> {
  for (let retry = 1; ; retry++) {
    try {
      return yield* attempt();
    } catch (error) {
      if (!(error instanceof ModelFailure) || error.kind !== 'temporary' || retry > MAX_RETRIES) throw error;
      // The jitter keeps the lanes of a race from all coming back at the same moment.
      const waitMs = error.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (retry - 1) * (0.75 + Math.random() / 2);
      const wait = showSeconds(waitMs / 1000);
      if (waitMs > MAX_WAIT_MS)
        throw new ChimeraError(error.message, [`it asks for a wait of ${wait}; try again then`]);
      yield note(`${error.message}; retry ${retry} of ${MAX_RETRIES} in ${wait}`);
      await sleep(waitMs, null, { signal });
    }
  }
}
