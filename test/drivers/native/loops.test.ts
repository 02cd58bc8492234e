import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOOPS } from '../../../src/profiles/models/presets.ts';
import { read } from '../../kit/files.ts';
import type { Step } from '../../kit/model-server.ts';
import { inOrder, ownLoop } from '../../kit/model-worker.ts';

const writes = (path: string): Step => ({ write: { path, content: 'x' } });

test.for([
  ['plan', 'numbered plan'],
  ['tdd', 'test first'],
] as const)('%s tells the model how to work', async ([loop, words]) => {
  const worker = await ownLoop([writes('a')], { loop });

  expect((await worker.turn()).result.reason).toBe('completed');
  expect(worker.requests[0]?.system).toContain(words);
});

test('plan-execute takes the first text as a plan, then runs it', async () => {
  const worker = await ownLoop([{ say: '1. Write a.' }, writes('a'), { say: 'Done.' }], { loop: 'plan-execute' });

  const { result } = await worker.turn();

  expect(worker.requests[1]?.turns.at(-1)?.text).toContain('carry out your plan');
  expect(read(worker.dir, 'a')).toBe('x');
  expect(result).toMatchObject({ reason: 'completed', answer: 'Done.', turnCount: 3 });
});

test('reflexion asks for a review after every third call', async () => {
  const worker = await ownLoop([...'abcdefg'].map(writes), { loop: 'reflexion' });

  await worker.turn();

  const asked = worker.requests.flatMap(({ turns }, index) =>
    turns.at(-1)?.text.includes('Review your work') ? [index] : [],
  );
  expect(asked).toEqual([3, 6]);
});

test("tot uses the first sample that calls a tool, else the model's pick, and pays for them all", async () => {
  const script = inOrder(
    { say: 'Nothing to do.' },
    writes('a'),
    writes('b'),
    { say: 'Poor.' },
    { say: 'Best.' },
    { say: 'Fair.' },
    { say: '2' },
  );
  const worker = await ownLoop(script, { loop: 'tot' });

  const { result, events } = await worker.turn();

  expect(['a', 'b'].map((path) => existsSync(join(worker.dir, path)))).toEqual([true, false]);
  expect(result).toMatchObject({ answer: 'Best.', turnCount: 2, usage: { output_tokens: 7 * 50 } });
  expect(events.flatMap((event) => (event.type === 'assistant_chunk' ? [event.data] : []))).toEqual(['Best.']);
});

test.for(LOOPS)(
  '%s keeps to the step limit, and announces every request so that a budget can stop it',
  async (loop) => {
    const script = [
      writes('a'),
      { say: 'A plan.', ...(loop !== 'plan-execute' && writes('b')) },
      writes('c'),
      writes('d'),
    ];
    const limited = await ownLoop(script, { loop, maxSteps: 3 });
    const budgeted = await ownLoop(script, { loop });

    const stopped = await budgeted.turn('go', (event) => {
      if (event.type === 'stream_start' && Number(budgeted.driver.progress?.costUsd) > 0.003) budgeted.driver.cancel();
    });

    expect((await limited.turn()).result).toMatchObject({ reason: 'max_turns', turnCount: 3 });
    expect([stopped.result.reason, budgeted.requests.length]).toEqual(['cancelled', 2]);
  },
);
