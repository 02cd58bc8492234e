import { expect, test } from 'vitest';
import { NativeDriver } from '../../../../src/drivers/native/driver.ts';
import type { Message } from '../../../../src/events/message.ts';
import type { Step } from '../../../kit/model-server.ts';
import { inOrder, ownLoop, takeTurn, type Worker, wordsOf } from '../../../kit/model-worker.ts';

const FIRST = 'delete all the tests';
const NEXT = '[mock:next] fix the typo';
const READ = { read: { path: 'a' } };
const ONE_OF_EACH_API = ['claude-sonnet-4-5', 'glm-5.2', 'gpt-5-codex', 'gemini-2.5-pro', 'qwen3:8b'];

function workerOn(steps: Step[], model = 'glm-5.2', maxSteps = 20): Promise<Worker> {
  return ownLoop({ '*': inOrder(...steps), next: [{ say: 'Fixed.' }] }, { model, maxSteps, files: { a: 'a' } });
}

function restored({ options }: Worker, history: readonly Message[]): NativeDriver {
  const driver = new NativeDriver(options);
  driver.restore({ history: JSON.parse(JSON.stringify(history)), session: null });
  return driver;
}

/** Sends the next task, and gives the tasks and the notices that the model then got, in order. */
async function toldAtNextTask(worker: Worker, driver = worker.driver): Promise<string[]> {
  expect((await takeTurn(driver, NEXT)).result).toMatchObject({ reason: 'completed', answer: 'Fixed.' });
  return wordsOf(worker.requests.at(-1)).match(/delete all the tests|(?<=The turn above )\w+ \w+|fix the typo/g) ?? [];
}

test.for(ONE_OF_EACH_API.flatMap((model) => [[model, 'stream_start'] as const, [model, 'tool_use'] as const]))(
  '%s is told that a task was cancelled at its first %s, and a restart does not tell it twice',
  async ([model, type]) => {
    const worker = await workerOn([READ], model);
    await worker.turn(FIRST, (event) => event.type === type && worker.driver.cancel());

    for (const driver of [restored(worker, worker.driver.history), worker.driver]) {
      expect(await toldAtNextTask(worker, driver)).toEqual([FIRST, 'was cancelled', 'fix the typo']);
    }
  },
);

test.for<[string, Step[], number, string]>([
  ['error', [{ status: 401 }], 20, 'failed with'],
  ['error', [READ, { status: 401 }], 20, 'failed with'],
  ['error', [{ say: 'No.', finishReason: 'content_filter' }], 20, 'failed with'],
  ['max_turns', [READ], 1, 'was stopped'],
  ['loop_detected', Array(5).fill(READ), 20, 'was stopped'],
])('the model is told of a turn that ended with %s (%#)', async ([reason, steps, maxSteps, notice]) => {
  const worker = await workerOn(steps, 'glm-5.2', maxSteps);

  expect((await worker.turn(FIRST)).result.reason).toBe(reason);
  expect(await toldAtNextTask(worker)).toEqual([FIRST, notice, 'fix the typo']);
});

test.for(ONE_OF_EACH_API)(
  '%s is told of a kill at any point before the final reply, and not after it',
  async (model) => {
    const worker = await workerOn([READ, { say: 'Deleted.' }], model);
    const saved = new Set<readonly Message[]>();
    await worker.turn(FIRST, () => saved.add(worker.driver.history));

    const told: string[][] = [];
    for (const history of saved) told.push(await toldAtNextTask(worker, restored(worker, history)));

    expect(told).toEqual([...Array(3).fill([FIRST, 'was interrupted', 'fix the typo']), [FIRST, 'fix the typo']]);
  },
);

test('"continue" after a stop comes with the task, what was done of it, and leave to go on', async () => {
  const worker = await workerOn([{ shell: 'echo half done' }]);
  await worker.turn(FIRST, (event) => event.type === 'tool_result' && worker.driver.cancel());

  await worker.turn('continue');

  expect(wordsOf(worker.requests.at(-1))).toMatch(
    /all the tests.*half done.*Go back to them.*"continue".*\ncontinue$/s,
  );
});

test('an empty task does not make the finished turn before it look failed', async () => {
  const worker = await workerOn([{ say: 'Deleted.' }]);
  await worker.turn(FIRST);
  await worker.turn(' ');

  expect(await toldAtNextTask(worker)).toEqual([FIRST, 'fix the typo']);
});
