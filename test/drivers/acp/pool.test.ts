import { expect, test } from 'vitest';
import { Pool, type PooledAgent } from '../../../src/drivers/acp/pool.ts';

const FOR_EVER = { until: new Promise(() => {}), onFull() {} };

class Agent implements PooledAgent {
  isOpen = true;
  readonly #ended = new AbortController();
  readonly closed = new Promise((resolve) => this.#ended.signal.addEventListener('abort', resolve));

  async close(): Promise<void> {
    this.isOpen = false;
    this.#ended.abort();
  }
}

async function admitted(pool: Pool, agent = new Agent()): Promise<Agent> {
  await pool.admit(() => agent, FOR_EVER);
  return agent;
}

test('when every agent is in a turn, a newcomer waits until one is idle', async () => {
  const pool = new Pool(2, 60_000);
  const [first, second] = [await admitted(pool), await admitted(pool)];
  const log: string[] = [];
  const start = (): Agent => {
    log.push(`started with ${[first, second].filter(({ isOpen }) => isOpen).length} other live`);
    return new Agent();
  };

  const third = pool.admit(start, { ...FOR_EVER, onFull: () => log.push('full') });
  pool.markIdle(second);
  await third;

  expect(log).toEqual(['full', 'started with 1 other live']);
  expect([first.isOpen, second.isOpen]).toEqual([true, false]);
});

test('the wait can be given up', async () => {
  const pool = new Pool(1, 60_000);
  await admitted(pool);

  expect(await pool.admit(() => new Agent(), { ...FOR_EVER, until: Promise.resolve() })).toBeNull();
});

test('an agent that is left untouched closes, and one that is used again does not', async () => {
  const pool = new Pool(4, 10);
  const [used, untouched] = [await admitted(pool), await admitted(pool)];

  pool.markIdle(used);
  pool.markIdle(untouched);
  pool.markBusy(used);

  await untouched.closed;
  expect(used.isOpen).toBe(true);
});
