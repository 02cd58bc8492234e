import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Roles } from '../../../src/profiles/models/roles.ts';
import { folderWith, read } from '../../kit/files.ts';
import type { Scripts } from '../../kit/model-server.ts';
import { call, inOrder, ownLoop, wordsOf } from '../../kit/model-worker.ts';

const WRITE = { write: { path: 'sum.js', content: 'fixed' } };
const NO_ROLES: Roles = { explore: null, plan: null, edit: null, review: null, fuse_plan: false, fuse_review: false };
const FUSION = { panel: ['vllm/one', 'vllm/two'], judge: 'vllm/judge', synthesizer: 'vllm/writer' };
const PANEL: Scripts = {
  one: () => ({ say: 'round up' }),
  two: () => ({ say: 'round to even' }),
  judge: () => ({ say: 'The second is right.' }),
  writer: () => ({ say: 'Round half to even.' }),
};

test('each role hands its work to the next, and all of it is paid for', async () => {
  const scripts = {
    scout: [{ read: { path: 'sum.js' } }, { say: 'The bug is in sum.js:1.' }],
    planner: () => ({ say: '1. Fix sum.js.' }),
    editor: [
      WRITE,
      { say: 'Fixed.' },
      { write: { path: 'sum.test.js', content: 'test' } },
      { say: 'Fixed and tested.' },
    ],
    critic: () => ({ say: 'There is no test.' }),
  };
  const cast = { explore: 'vllm/scout', plan: 'vllm/planner', edit: 'vllm/editor', review: 'vllm/critic' };
  const worker = await ownLoop(scripts, { roles: { ...NO_ROLES, ...cast }, files: { 'sum.js': 'broken' } });

  const { result } = await worker.turn();

  const heardBy = (model: string): string => wordsOf(worker.requests.findLast((request) => request.model === model));
  expect(heardBy('planner')).toContain('The bug is in sum.js:1.');
  expect(heardBy('critic')).toContain('"content":"fixed"');
  expect(heardBy('editor')).toMatch(/sum\.js:1.*1\. Fix sum\.js.*There is no test/s);
  expect(read(worker.dir, 'sum.test.js')).toBe('test');
  expect(result).toMatchObject({ answer: 'Fixed and tested.', turnCount: 4, usage: { output_tokens: 8 * 50 } });
  expect(result.facts?.roles_used).toEqual(cast);
});

test('the explorer cannot write', async () => {
  const worker = await ownLoop(inOrder(call('write_file', WRITE.write), { say: 'A report.' }), { explorer: true });

  const { result } = await worker.turn();

  expect(worker.requests[0]?.tools.map(({ name }) => name)).toEqual(['read_file', 'search', 'list_files']);
  expect(existsSync(join(worker.dir, 'sum.js'))).toBe(false);
  expect(result.facts?.roles_used).toEqual({ explore: 'glm-5.2' });
});

test('a role that failed, or had nothing to review, is not on the receipt', async () => {
  const scripts = { '*': [{ say: 'It is fine as it is.' }], planner: () => ({ status: 400 }) };
  const worker = await ownLoop(scripts, { roles: { ...NO_ROLES, plan: 'vllm/planner', review: 'vllm/critic' } });

  const { result, notes } = await worker.turn();

  expect(result.reason).toBe('completed');
  expect(result.facts?.roles_used).toBeUndefined();
  expect(notes.at(-1)).toContain('going on without the plan role');
});

test('an approved change is not worked again, and an unpriced role makes the cost a lower bound', async () => {
  const scripts = { '*': [WRITE, { say: 'Fixed.' }], critic: () => ({ say: '**APPROVED**' }) };
  const worker = await ownLoop(scripts, { roles: { ...NO_ROLES, review: 'vllm/critic' } });

  const { result } = await worker.turn();

  expect(result).toMatchObject({
    answer: 'Fixed.',
    turnCount: 2,
    partial: true,
    costUsd: expect.closeTo(2 * 0.001672, 8),
  });
});

test("a role's missing key is refused before any turn", async () => {
  const setup = { roles: { ...NO_ROLES, review: 'gemini-2.5-pro' }, userEnv: { GEMINI_API_KEY: '' } };

  await expect(ownLoop([], setup)).rejects.toThrow('GOOGLE_API_KEY');
});

test('in a fused turn a panel answers, a judge analyses and a synthesizer writes, with no tools or chunks', async () => {
  const worker = await ownLoop(PANEL, { fusion: FUSION });

  const { result, events } = await worker.turn('how should we round?');

  expect(worker.requests.flatMap(({ tools }) => tools)).toEqual([]);
  expect(events.filter(({ type }) => type === 'assistant_chunk')).toEqual([]);
  expect(wordsOf(worker.requests[2])).not.toMatch(/vllm\//);
  expect(wordsOf(worker.requests[3])).toMatch(/round up.*round to even.*The second is right/s);
  expect(result).toMatchObject({
    reason: 'completed',
    answer: 'Round half to even.',
    usage: { output_tokens: 4 * 50 },
  });
  expect(result.facts).toMatchObject({
    fused: true,
    model: 'vllm/writer',
    route_meta: { kind: 'fusion', judge_analysis: 'The second is right.', diversity: 0.75 },
  });
});

test('fusion goes on without one member of the panel, but not without all', async () => {
  const down = (): { status: number } => ({ status: 400 });

  const some = await (await ownLoop({ ...PANEL, one: down }, { fusion: FUSION })).turn();
  const none = await (await ownLoop({ ...PANEL, one: down, two: down }, { fusion: FUSION })).turn();

  expect(some.result.facts?.route_meta?.panel).toMatchObject([
    { error: expect.stringContaining('400') },
    { error: null },
  ]);
  expect(none.result).toMatchObject({ reason: 'error', error: 'no model of the fusion panel answered' });
  expect(none.result.facts?.fused).toBeUndefined();
});

test('in a lane of its own, the fused answer is carried out', async () => {
  const worker = await ownLoop({ ...PANEL, '*': [WRITE] }, { fusion: FUSION, projectRoot: folderWith() });

  const { result } = await worker.turn();

  expect(wordsOf(worker.requests.at(-1))).toContain('Round half to even.');
  expect(read(worker.dir, 'sum.js')).toBe('fixed');
  expect(result.facts?.fused).toBe(true);
});

test("a fused plan is written by the plan role's model, from the tiers' answers", async () => {
  const toml = '[tiers]\nweak = "vllm/one"\nmid = "vllm/two"\ntop = "vllm/judge"';
  const worker = await ownLoop(
    { ...PANEL, '*': [] },
    { toml, roles: { ...NO_ROLES, plan: 'vllm/writer', fuse_plan: true } },
  );

  const { result } = await worker.turn();

  expect(worker.requests.map(({ model }) => model).slice(3)).toEqual(['judge', 'writer', 'glm-5.2']);
  expect(result.facts).toMatchObject({ fused: true, roles_used: { plan: 'vllm/writer' } });
});
