// The real `chimera serve`, and a client of it.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createParser } from 'eventsource-parser';
import type { User } from './user.ts';

export const TOKEN = 'token-of-the-test-server';

// biome-ignore lint/suspicious/noExplicitAny: tests look into whatever was sent.
type Json = any;

export interface Sent {
  id?: string;
  event?: string;
  data: Json;
}

export interface Served {
  /** As it was printed. */
  address: string;
  origin: string;
  process: ReturnType<User['run']>;
  request(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<Response>;
  get(path: string): Promise<Json>;
  post(path: string, body?: unknown): Promise<Json>;
  /** Starts a turn. It runs on whether or not its events are read. */
  start(body: object): Promise<Stream>;
  follow(path: string, lastEventId?: string): Promise<Stream>;
  turn(body: object): Promise<Sent[]>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export async function serve(
  user: User,
  cwd: string,
  env: Record<string, string> = { CHIMERA_SERVER_TOKEN: TOKEN },
  port = '0',
): Promise<Served> {
  const process = user.run(cwd, ['serve', '--port', port], { env });
  const failed = process.then(({ stderr }) => [`chimera serve ended: ${stderr}`]);
  const [address] = await Promise.race([once(createInterface(process.stdout), 'line'), failed]);
  if (!URL.canParse(address)) throw new Error(address);
  const { origin, hash } = new URL(address);
  const Authorization = `Bearer ${hash.replace('#token=', '') || env.CHIMERA_SERVER_TOKEN}`;

  const request: Served['request'] = (method, path, body, headers) =>
    fetch(`${origin}/api/${path}`, { method, body: JSON.stringify(body), headers: { Authorization, ...headers } });
  const start: Served['start'] = async (body) => Stream.of(await request('POST', 'code/turn', body));
  return {
    address,
    origin,
    process,
    request,
    get: async (path) => (await request('GET', path)).json(),
    post: async (path, body) => (await request('POST', path, body)).json(),
    start,
    follow: async (path, lastEventId = '') =>
      Stream.of(await request('GET', path, undefined, { 'Last-Event-ID': lastEventId })),
    turn: async (body) => (await start(body)).rest(),
    async stop(signal = 'SIGTERM') {
      process.kill(signal);
      await process;
    },
  };
}

/** Server-sent events, read only as far as they are asked for. */
export class Stream {
  readonly #reader: ReadableStreamDefaultReader<string>;
  readonly #parsed: Sent[] = [];
  readonly #parser = createParser({ onEvent: (sent) => this.#parsed.push({ ...sent, data: JSON.parse(sent.data) }) });

  static async of(response: Response): Promise<Stream> {
    if (!response.ok || !response.body) throw new Error(`${response.status}: ${await response.text()}`);
    return new Stream(response.body.pipeThrough(new TextDecoderStream()).getReader());
  }

  private constructor(reader: ReadableStreamDefaultReader<string>) {
    this.#reader = reader;
  }

  async next(): Promise<Sent | undefined> {
    while (this.#parsed.length === 0) {
      const { done, value } = await this.#reader.read();
      if (done) break;
      this.#parser.feed(value);
    }
    return this.#parsed.shift();
  }

  /** The events up to and with the first of this name. */
  async until(name: string | null): Promise<Sent[]> {
    const events: Sent[] = [];
    for (let sent = await this.next(); sent; sent = await this.next()) {
      events.push(sent);
      if (sent.event === name) break;
    }
    return events;
  }

  rest(): Promise<Sent[]> {
    return this.until(null);
  }

  leave(): Promise<void> {
    return this.#reader.cancel();
  }
}

export function namesOf(events: Sent[]): (string | undefined)[] {
  return events.map(({ event }) => event).filter((name, at, all) => name !== 'token' || all[at - 1] !== 'token');
}

export function dataOf(events: Sent[], name: string): Json[] {
  return events.filter(({ event }) => event === name).map(({ data }) => data);
}
