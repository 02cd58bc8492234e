import { describeError, RefusedError } from '../../events/errors.ts';
import { Race } from '../../lanes/race.ts';
import type { RaceOptions } from '../../lanes/race-options.ts';
import { openResults, type Results } from '../../lanes/results.ts';
import type { Config } from '../../profiles/config/config.ts';
import { Feed } from '../streams/feed.ts';
import { Feeds } from '../streams/feeds.ts';
import { pastEvents, type RaceStreamEvent } from './race-events.ts';

/** The races that this server is running. Each is closed when it has its verdict, so that a terminal can open it. */
export class OpenRaces {
  readonly feeds = new Feeds<RaceStreamEvent>();
  readonly #running = new Map<string, Race>();
  readonly #config: Config;
  readonly #mask: (text: string) => string;
  /** Opening a cohort locks it for a moment, so requests that arrive together take turns. */
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(config: Config, mask: (text: string) => string) {
    this.#config = config;
    this.#mask = mask;
  }

  async start(options: RaceOptions, task: string): Promise<string> {
    return this.#run(await Race.create(options), task);
  }

  /** Gives every lane of a finished race another turn. */
  resume(id: string, task: string): Promise<string> {
    return this.#inTurn(async () => {
      if (this.isRunning(id)) throw new RefusedError('the race is still running', ['wait for it, or cancel it']);
      return this.#run(await Race.resume(id, { config: this.#config }), task);
    });
  }

  isRunning(id: string): boolean {
    return this.#running.has(id);
  }

  cancel(id: string): boolean {
    this.#running.get(id)?.cancel();
    return this.isRunning(id);
  }

  withResults<Value>(id: string, use: (results: Results, running: boolean) => Value | Promise<Value>): Promise<Value> {
    return this.#inTurn(async () => {
      const race = this.#running.get(id);
      return use(race?.results ?? (await openResults(id, this.#config)), race !== undefined);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#queue, ...[...this.#running.values()].map((race) => race.close())]);
  }

  /** Resolves once the lanes have started, so that whatever keeps them from it is the request's own error. */
  async #run(race: Race, task: string): Promise<string> {
    const feed = new Feed<RaceStreamEvent>(this.#mask);
    for (const data of race.notices) feed.push({ type: 'notice', data, lane: null });
    for await (const event of pastEvents(race.results)) feed.push(event);
    this.feeds.set(race.id, feed);
    this.#running.set(race.id, race);
    if (this.#closed) await race.close();

    const started = new Promise<void>((resolve) => {
      race.subscribe((event) => {
        feed.push(event);
        if (event.type === 'phase' && event.data === 'running') resolve();
      });
    });
    const settled = race.send(task).finally(() => race.close());
    void settled
      .then(() => null, describeError)
      .then((error) => {
        this.#running.delete(race.id);
        feed.push({ type: 'done', data: { error }, lane: null });
        feed.end();
      });
    await Promise.race([started, settled]);
    return race.id;
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
