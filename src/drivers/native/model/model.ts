import type { Route } from '../../../profiles/models/routing.ts';
import { userEntry } from '../conversation/entry.ts';
import { aside, type Work } from '../work.ts';
import { type Listing, lookUp } from './catalog.ts';
import { connect } from './connect.ts';
import { ModelFailure } from './failure.ts';
import type { Meter } from './meter.ts';
import { type Reply, readReply } from './reply.ts';
import { type Connection, type ModelRequest, toPrompt } from './request.ts';
import { withRetries } from './retry.ts';

/** Ollama sets memory aside for the whole window, so this is less than most of its models could take. */
const OLLAMA_WINDOW = 32_768;
const ASSUMED_WINDOW = 128_000;

/** Who pays for a request, and can stop it. */
export interface Account {
  meter: Meter;
  signal: AbortSignal;
}

/** A model that answers on one turn's account. */
export class Model {
  readonly name: string;
  /** The context window, if it was given, set or listed. */
  readonly knownWindow: number | null;
  /** The window to work within. It shrinks if the provider turns down a prompt that should have fitted. */
  window: number;
  readonly #route: Route;
  readonly #listing: Listing;
  readonly #account: Account;
  #connection: Connection | undefined;

  static async open(route: Route, account: Account, window: number | null = null): Promise<Model> {
    return new Model(route, await lookUp(route), account, window);
  }

  private constructor(route: Route, listing: Listing, account: Account, window: number | null) {
    this.name = route.modelId;
    this.knownWindow = window ?? (route.protocol === 'ollama' ? OLLAMA_WINDOW : listing.window);
    this.window = this.knownWindow ?? ASSUMED_WINDOW;
    this.#route = route;
    this.#listing = listing;
    this.#account = account;
  }

  reply(request: ModelRequest): Work<Reply> {
    return withRetries(() => this.#attempt(request), this.#account.signal);
  }

  /** One question with no tools, whose answer is not the turn's. */
  async *ask(system: string, question: string): Work<string> {
    return (yield* aside(this.reply({ system, messages: [userEntry(question)] }))).text;
  }

  async *#attempt(request: ModelRequest): Work<Reply> {
    const { meter, signal } = this.#account;
    signal.throwIfAborted();
    this.#connection ??= await connect(this.#route, this.window);
    yield { type: 'stream_start', data: null };
    signal.throwIfAborted();

    const { prompt, origin } = toPrompt(request, this.#route);
    const tools = request.tools?.length ? request.tools : undefined;
    const startedAt = performance.now();
    let accepted = false;
    try {
      const stream = await this.#connection({ prompt, tools, abortSignal: signal });
      accepted = true;
      const reply = yield* readReply(stream, origin);
      meter.record(reply.usage, reply.usage && this.#listing.costOf(reply.usage), performance.now() - startedAt);
      return reply;
    } catch (error) {
      if (accepted || signal.aborted) meter.record(null, null, 0);
      signal.throwIfAborted();
      throw new ModelFailure(error, this.#route);
    }
  }
}
