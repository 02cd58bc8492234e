import { expect, test } from 'vitest';
import { MODEL_KEY, startModel } from '../../../kit/model-server.ts';
import { inOrder, ownLoop, wordsOf } from '../../../kit/model-worker.ts';

const MODELS = [
  ['claude-sonnet-4-5', 'ANTHROPIC_API_KEY'],
  ['glm-5.2', 'ZAI_API_KEY'],
  ['gpt-5-codex', 'OPENAI_API_KEY'],
  ['gemini-2.5-pro', 'GEMINI_API_KEY'],
  ['qwen3:8b', 'OLLAMA_API_KEY'],
] as const;

test.for(MODELS)('%s is retried after a 429, a 503 and a dropped stream', async ([model]) => {
  const script = inOrder(
    { status: 429, retryAfter: 0 },
    { say: 'A long reply', cut: 'drop' },
    { status: 503, retryAfter: 0 },
    { say: 'Done.' },
  );

  const { result, notes } = await (await ownLoop(script, { model })).turn();

  expect(result).toMatchObject({ reason: 'completed', answer: 'Done.', turnCount: 1, usage: { output_tokens: 50 } });
  expect(notes.filter((text) => text.includes('; retry '))).toHaveLength(3);
});

test.for(MODELS)('a 401 from %s fails at once and names %s, never its value', async ([model, variable]) => {
  const worker = await ownLoop([{ status: 401, message: `Incorrect key ${MODEL_KEY}` }], {
    model,
    userEnv: { OLLAMA_API_KEY: MODEL_KEY },
  });

  const { result } = await worker.turn();

  expect(worker.requests).toHaveLength(1);
  expect(result).toMatchObject({ reason: 'error', error: expect.stringContaining(variable) });
  expect(result.error).toMatch(/answered 401.*Incorrect key \[masked\]/);
});

test("Google's 400 for a bad key names the variable too", async () => {
  const error = {
    code: 400,
    message: 'Not valid.',
    status: 'INVALID_ARGUMENT',
    details: [{ reason: 'API_KEY_INVALID' }],
  };
  const worker = await ownLoop([{ status: 400, body: { error } }], { model: 'gemini-2.5-pro' });

  expect((await worker.turn()).result.error).toContain('check the key in GEMINI_API_KEY');
});

test.for([
  ['gpt-5-codex', 429, { message: 'Over the quota.', type: 'insufficient_quota', code: 'credit_balance_exhausted' }],
  ['claude-sonnet-5-5', 400, { message: 'Your credit balance is too low.', type: 'invalid_request_error' }],
  ['vllm/any', 402, { message: 'Pay first.' }],
] as const)('%s is not retried for an account with no credit', async ([model, status, error]) => {
  const worker = await ownLoop([{ status, retryAfter: 0, body: { type: 'error', error } }], { model });

  const { result } = await worker.turn();

  expect(worker.requests).toHaveLength(1);
  expect(result.error).toContain('add credit');
});

test("the wait in the body of Google's 429 is read", async () => {
  const error = { code: 429, message: 'Quota.', status: 'RESOURCE_EXHAUSTED', details: [{ retryDelay: '7200s' }] };
  const worker = await ownLoop([{ status: 429, body: { error } }], { model: 'gemini-2.5-pro' });

  expect((await worker.turn()).result.error).toContain('it asks for a wait of 2h00m');
});

test.for(MODELS)('an empty reply from %s is not taken for the end of the task', async ([model]) => {
  const worker = await ownLoop(inOrder({}, { shell: 'true' }, { think: 'Hm.' }, { say: 'Done.' }), { model });

  const { result } = await worker.turn();

  expect(result).toMatchObject({ reason: 'completed', answer: 'Done.', turnCount: 4 });
  expect(wordsOf(worker.requests[1])).toContain('Your reply was empty');
});

test('two empty replies in a row are an error', async () => {
  const { result } = await (await ownLoop(() => ({}))).turn();

  expect(result).toMatchObject({ reason: 'error', error: expect.stringContaining('two empty replies'), turnCount: 2 });
});

test.for([
  ['seconds', () => 290],
  ['a date', () => new Date(Date.now() + 290_000).toUTCString()],
] as const)('Retry-After in %s sets the wait, and a cancel ends it', async ([, retryAfter]) => {
  const worker = await ownLoop(() => ({ status: 429, retryAfter: retryAfter() }));

  const { result, notes } = await worker.turn('go', (event) => {
    if (event.type === 'system' && event.data.includes('retry')) setImmediate(() => worker.driver.cancel());
  });

  expect(notes.at(-1)).toMatch(/retry 1 of 6 in [34]m/);
  expect(result.reason).toBe('cancelled');
  expect(worker.requests).toHaveLength(1);
});

test('a wait of hours is an error that says so', async () => {
  const { result } = await (await ownLoop([{ status: 429, retryAfter: 7200 }])).turn();

  expect(result.error).toContain('it asks for a wait of 2h00m');
});

test('a provider that keeps failing ends the turn, which keeps what it had spent', async () => {
  const worker = await ownLoop([
    { say: 'Looking.', shell: 'true' },
    { status: 500, retryAfter: 0 },
  ]);

  const { result } = await worker.turn();

  expect(worker.requests).toHaveLength(1 + 7);
  expect(result).toMatchObject({
    reason: 'error',
    answer: 'Looking.',
    turnCount: 1,
    costUsd: expect.closeTo(0.001672, 8),
  });
});

test.for(MODELS)('a refused connection to the endpoint of %s fails at once', async ([model]) => {
  const stopped = await startModel();
  await stopped.close();

  const { result, notes } = await (await ownLoop([], { model, userEnv: stopped.env })).turn();

  expect(result.error).toMatch(/cannot be reached: .*ECONNREFUSED/);
  expect(notes.join()).not.toContain('retry');
});

test('a redirect is an error, and is not retried', async () => {
  const worker = await ownLoop([{ status: 308 }]);

  expect((await worker.turn()).result.error).toContain('answered 308');
  expect(worker.requests).toHaveLength(1);
});

test('an Ollama that is not running is told apart from one that lacks the model', async () => {
  const stopped = await startModel();
  await stopped.close();

  const down = await (await ownLoop([], { model: 'qwen3:8b', userEnv: { OLLAMA_HOST: stopped.url } })).turn();
  const lacking = await (await ownLoop([{ status: 404 }], { model: 'qwen3:8b' })).turn();

  expect(down.result.error).toMatch(/cannot be reached.*ollama serve/s);
  expect(lacking.result.error).toContain('ollama pull qwen3:8b');
});

test.for([
  ['network_error', { reason: 'completed', answer: 'Done.' }],
  ['sensitive', { reason: 'error', error: expect.stringContaining('filter') }],
  ['model_context_window_exceeded', { reason: 'error', error: expect.stringContaining('context_window') }],
] as const)("Z.ai's finish reason %s is not taken for a finished reply", async ([finishReason, expected]) => {
  const worker = await ownLoop(inOrder({ say: 'Half', finishReason }, { say: 'Done.' }));

  expect((await worker.turn()).result).toMatchObject(expected);
});

test.for(MODELS)('a reader that walks away from a reply of %s leaves a driver that can go on', async ([model]) => {
  const worker = await ownLoop(inOrder({ think: 'A long thought', say: 'A long reply', cut: 'stall' }), { model });

  for await (const event of worker.driver.send('start')) if (event.type.endsWith('_chunk')) break;

  expect((await worker.turn()).result).toMatchObject({ reason: 'completed', answer: 'done' });
});
