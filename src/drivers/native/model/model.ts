import { setTimeout as sleep } from 'node:timers/promises';
import { cannotSee } from '../../../events/attachment.ts';
import type { Effort } from '../../../events/effort.ts';
import { ChimeraError } from '../../../events/errors.ts';
import { showSeconds } from '../../../events/figure.ts';
import type { Route } from '../../../profiles/models/routing.ts';
import { userMessage } from '../conversation/message.ts';
import { tokensIn } from '../conversation/size.ts';
import { asReasoning, note, type Streamed } from '../streamed.ts';
import { lookUp, type ModelInfo } from './catalog.ts';
import { ModelFailure } from './failure.ts';
import { FALLBACKS, type Fallback } from './fallbacks.ts';
import type { Meter } from './meter.ts';
import { offeredModels } from './offered-models.ts';
import { type Reply, readReply } from './reply.ts';
import { imagesIn, type ModelRequest, toPrompt } from './request.ts';
import { effortNote, type RequestOptions, requestOptionsFor } from './request-options.ts';
import { send } from './send.ts';

const MAX_RETRIES = 6;
const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 5 * 60_000;
/** Ollama sets memory aside for the whole window, so this is less than most of its models could take. */
const OLLAMA_WINDOW = 32_768;
const ASSUMED_WINDOW = 128_000;
/** About what the definitions of all tools take. */
const TOOLS_TOKENS = 2000;

/** What a worker has found out about one of its models, and has told the user. It outlasts the turn. */
export interface ModelMemory {
  /** The options that work, where those of the first try were refused. */
  options?: RequestOptions;
  noted: Set<string>;
}

/** Where a request's cost is counted, and the signal that cancels it. */
export interface RequestContext {
  meter: Meter;
  signal: AbortSignal;
}

export interface ModelSetup {
  route: Route;
  /** The context window, if the model's name or its lane gives one. */
  window?: number | null;
  effort?: Effort;
  memory?: ModelMemory;
}

/** A model whose requests are counted by one meter and cancelled by one signal. */
export class Model {
  readonly name: string;
  /** The context window, if it was given, set or listed. */
  readonly knownWindow: number | null;
  /** The window to work within. It shrinks if the provider turns down a prompt that should have fitted. */
  window: number;
  readonly #route: Route;
  readonly #effort: Effort | undefined;
  readonly #memory: ModelMemory;
  readonly #info: ModelInfo;
  readonly #context: RequestContext;

  static async open(setup: ModelSetup, context: RequestContext): Promise<Model> {
    return new Model(setup, await lookUp(setup.route), context);
  }

  private constructor({ route, window, effort, memory }: ModelSetup, info: ModelInfo, context: RequestContext) {
    this.name = route.modelId;
    this.knownWindow = window ?? info.window ?? (route.protocol === 'ollama' ? OLLAMA_WINDOW : null);
    this.window = this.knownWindow ?? ASSUMED_WINDOW;
    this.#route = route;
    this.#effort = effort;
    this.#memory = memory ?? { noted: new Set() };
    this.#info = info;
    this.#context = context;
  }

  async *reply(request: ModelRequest): Streamed<Reply> {
    const preferred = requestOptionsFor(this.#route, this.#effort);
    yield* this.#noteOnce(effortNote(this.name, this.#effort, preferred));
    const attempt = { options: this.#memory.options ?? preferred, untried: new Set(FALLBACKS) };
    const reply = yield* withRetries(() => this.#withFallbacks(request, attempt), this.#context.signal);
    this.#memory.options = attempt.options;
    return reply;
  }

  /** One question with no tools, whose answer is not the turn's. */
  async *ask(system: string, question: string): Streamed<string> {
    return (yield* asReasoning(this.reply({ system, messages: [userMessage(question)] }))).text;
  }

  /** `attempt` is changed as fallbacks are taken, so that a retry goes on from there. */
  async *#withFallbacks(
    request: ModelRequest,
    attempt: { options: RequestOptions; untried: Set<Fallback> },
  ): Streamed<Reply> {
    const { options, untried } = attempt;
    const images = imagesIn(request.messages);
    if (!options.images) for (const image of images) yield* this.#noteOnce(cannotSee(this.name, [image]));
    try {
      return yield* this.#request(request, options);
    } catch (failure) {
      if (!(failure instanceof ModelFailure)) throw failure;
      const sent = { ...options, images: options.images && images.length > 0 };
      const fallback = [...untried].find((one) => one.applies(sent, failure, this.#route));
      if (!fallback) throw await this.#explained(failure, options);
      untried.delete(fallback);
      attempt.options = { ...options, ...fallback.change(options) };
      yield note(`${fallback.instead}, since ${failure.message}`);
      return yield* this.#withFallbacks(request, attempt);
    }
  }

  async *#request(request: ModelRequest, options: RequestOptions): Streamed<Reply> {
    const { meter, signal } = this.#context;
    signal.throwIfAborted();
    yield { type: 'stream_start', data: null };
    signal.throwIfAborted();

    const { prompt, origin } = toPrompt(request, this.#route, options.images);
    const tools = request.tools?.length ? request.tools : undefined;
    const call = { prompt, tools, abortSignal: signal, window: this.window, room: this.#roomAfter(request) };
    const startedAt = performance.now();
    let accepted = false;
    try {
      const stream = await send(call, this.#route, options);
      accepted = true;
      const reply = yield* readReply(stream, origin);
      const costUsd = reply.billedUsd ?? (reply.usage && this.#info.costOf(reply.usage));
      meter.record(reply.usage, costUsd, performance.now() - startedAt);
      return reply;
    } catch (error) {
      if (accepted || signal.aborted) meter.record(null, null, 0);
      signal.throwIfAborted();
      throw new ModelFailure(error, this.#route);
    }
  }

  /** The prompt's size is an estimate, so twice that is allowed for. Compaction keeps a quarter of the window free. */
  #roomAfter({ system, messages }: ModelRequest): number {
    const prompt = tokensIn([userMessage(system), ...messages]) + TOOLS_TOKENS;
    return Math.floor(Math.max(this.window - 2 * prompt, this.window / 4));
  }

  async #explained(failure: ModelFailure, options: RequestOptions): Promise<ChimeraError> {
    if (failure.reason !== 'not_found') return failure;
    const offered = await offeredModels(this.#route, options, this.#context.signal);
    return new ChimeraError(failure.message, [...failure.hints, ...offered]);
  }

  async *#noteOnce(text: string | null): Streamed {
    if (text === null || this.#memory.noted.has(text)) return;
    this.#memory.noted.add(text);
    yield note(text);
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
