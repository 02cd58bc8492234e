import { expect, test, vi } from 'vitest';
import type { Driver } from '../../src/events/driver.ts';
import type { LaneEvent } from '../../src/events/lane-event.ts';
import { type LoopEvent, resultWithoutWorker, stamp } from '../../src/events/loop-event.ts';
import { NO_USAGE } from '../../src/events/usage.ts';
import { runTurn } from '../../src/lanes/lane/turn.ts';

const folder = { before: async () => {}, after: async () => ({ changed: ['a.txt'], revertToken: null }) };
const done = (reason: string): LoopEvent =>
  stamp({ type: 'result', data: resultWithoutWorker(reason, null) } as const, 1);

async function eventsOf(driver: Partial<Driver> & Pick<Driver, 'send'>, signal?: AbortSignal): Promise<LaneEvent[]> {
  const events: LaneEvent[] = [];
  const whole = Object.assign(driver, { cancel: driver.cancel ?? (() => {}) });
  await runTurn({ driver: whole, folder, task: 'go', turn: 4, record: (event) => events.push(event), signal });
  return events;
}

test("a driver that throws ends in one error result that keeps what it had used, and the turn's receipt", async () => {
  const driver = {
    progress: null as Driver['progress'],
    async *send(): AsyncGenerator<LoopEvent> {
      this.progress = { usage: NO_USAGE, costUsd: 0.5, turnCount: 1 };
      yield stamp({ type: 'tool_use', data: { id: '1', name: 'bash', arguments: {} } } as const, 1);
      throw new Error('broke');
    },
  };

  const events = await eventsOf(driver);

  expect(events.map(({ type, turn }) => `${type}@${turn}`).join(' ')).toBe(
    'turn_start@4 progress@4 tool_use@4 result@4 turn_end@4',
  );
  expect(events[3]?.data).toMatchObject({ reason: 'error', error: 'broke', costUsd: 0.5 });
  expect(events[4]?.data).toMatchObject({
    stopped_reason: 'error',
    tool_names: ['bash'],
    files_changed: ['a.txt'],
    usd: 0.5,
  });
});

test('a driver with no result reports no figures, and one with two has only its first counted', async () => {
  const results = async (...given: LoopEvent[]): Promise<unknown[]> => {
    const events = await eventsOf({
      async *send() {
        yield* given;
      },
    });
    return events.filter(({ type }) => type === 'result').map(({ data }) => data);
  };

  expect(await results()).toMatchObject([{ reason: 'error', costUsd: null, turnCount: null, usage: null }]);
  expect(await results(done('completed'), done('max_turns'))).toMatchObject([{ reason: 'completed' }]);
});

test('a turn that is stopped before it starts never reaches the worker', async () => {
  const send = (): never => expect.unreachable();

  const events = await eventsOf({ send }, AbortSignal.abort('cohort_budget:cost'));

  expect(events[1]?.data).toMatchObject({ reason: 'cohort_budget:cost', costUsd: 0 });
  expect(events[2]?.data).toMatchObject({ stopped_reason: 'budget' });
});

test('a worker that floods is cancelled at the limit, and what it says after that is dropped', async () => {
  const mebibyte = stamp({ type: 'assistant_chunk', data: 'x'.repeat(2 ** 20) } as const, 1);
  const cancel = vi.fn();

  const events = await eventsOf({
    cancel,
    async *send() {
      for (let sent = 0; sent < 300; sent++) yield mebibyte;
      yield done('cancelled');
    },
  });

  expect(events.filter(({ type }) => type === 'assistant_chunk')).toHaveLength(256);
  expect(events.at(-2)?.data).toMatchObject({ reason: 'error', error: expect.stringContaining('256 MiB') });
  expect(cancel).toHaveBeenCalledOnce();
});
