import { expect, test, vi } from 'vitest';
import { Recent } from '../../src/process/recent.ts';

/** Asks for each key in turn, and gives those that had to be worked out. */
async function missesOf(recent: Recent<string>, keys: string[]): Promise<string[]> {
  const misses: string[] = [];
  for (const key of keys) {
    await recent.get(key, async () => {
      misses.push(key);
      return key;
    });
  }
  return misses;
}

test('the answer that was asked for longest ago goes first, and the newest stays whatever it weighs', async () => {
  const recent = new Recent<string>({ maxWeight: 2, weigh: (key) => key.length });

  expect(await missesOf(recent, ['a', 'b', 'a', 'c', 'a', 'b'])).toEqual(['a', 'b', 'c', 'b']);
  expect(await missesOf(recent, ['heavy', 'heavy', 'b'])).toEqual(['heavy', 'b']);
});

test('a failure is not remembered, and neither is an answer that is too old', async () => {
  const recent = new Recent<string>({ maxWeight: 2, maxAgeMs: 60_000 });
  await expect(recent.get('a', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await missesOf(recent, ['a', 'a'])).toEqual(['a']);

  vi.setSystemTime(Date.now() + 60_000);
  expect(await missesOf(recent, ['a']).finally(() => vi.useRealTimers())).toEqual(['a']);
});
