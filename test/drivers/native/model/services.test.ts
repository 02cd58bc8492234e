// The own loop against the rules of each service, which kit/model/rules.ts enforces.
import { join } from 'node:path';
import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import type { Image } from '../../../../src/events/attachment.ts';
import type { LoopEvent } from '../../../../src/events/loop-event.ts';
import { CURRENT_MODELS } from '../../../../src/profiles/models/known-models.ts';
import { PROVIDERS } from '../../../../src/profiles/models/providers.ts';
import { folderWith } from '../../../kit/files.ts';
import { OPENROUTER_COST, signatureOf } from '../../../kit/model/chat.ts';
import { CODING_PLAN_KEY, UNVERIFIED_KEY } from '../../../kit/model/rules.ts';
import { MODEL_KEY, type Script } from '../../../kit/model-server.ts';
import { inOrder, ownLoop, type Worker, type WorkerSetup, wordsOf } from '../../../kit/model-worker.ts';

const SCRIPT = [{ think: 'Look first.', say: 'Reading.', read: { path: 'a.txt' } }, { say: 'Done.' }];
const KEYS = { XAI_API_KEY: MODEL_KEY, DEEPSEEK_API_KEY: MODEL_KEY, OPENROUTER_API_KEY: MODEL_KEY };
const DONE = { reason: 'completed', answer: 'Done.' };

/** The scripted server is a gateway at ANTHROPIC_BASE_URL, which would take these vendors' models too. */
function workerOn(model: string, setup: WorkerSetup = {}, script: Script = SCRIPT): Promise<Worker> {
  const direct = /^(grok|deepseek)/.test(model) && { ANTHROPIC_BASE_URL: '' };
  return ownLoop(script, {
    model,
    files: { 'a.txt': 'a\n' },
    ...setup,
    userEnv: { ...KEYS, ...direct, ...setup.userEnv },
  });
}

function streamed(events: LoopEvent[], type: 'thinking_chunk' | 'assistant_chunk'): string {
  return events.map((event) => (event.type === type ? event.data : '')).join('');
}

const pathsOf = ({ requests }: Worker): string[] => requests.map(({ path }) => path);

test.for(Object.entries(CURRENT_MODELS))('the price table lists the model of %s as current', ([provider, model]) => {
  const providerId = PROVIDERS[provider as keyof typeof CURRENT_MODELS].priceProvider;
  const listed = calcPrice({ input_tokens: 1000 }, model, { providerId });

  expect(listed?.total_price).toBeGreaterThan(0);
  expect(listed?.model.context_window).toBeGreaterThan(128_000);
  expect(listed?.model).not.toMatchObject({ deprecated: true });
});

test.for(Object.values(CURRENT_MODELS))('%s shows its thinking and its words at the first try', async (model) => {
  const worker = await workerOn(model);

  const { result, events } = await worker.turn();

  expect(result).toMatchObject({ ...DONE, costUsd: expect.any(Number) });
  expect(streamed(events, 'thinking_chunk')).toBe('Look first.');
  expect(streamed(events, 'assistant_chunk')).toBe('Reading.Done.');
  expect(worker.requests).toHaveLength(2);
});

test.for([
  ['claude-sonnet-5-5', 1_000_000, 128_000],
  ['claude-sonnet-5-6', 1_000_000, 128_000],
  ['claude-haiku-4-5', 200_000, 64_000],
  ['claude-opus-4-1', 200_000, 32_000],
  ['glm-5.1', 200_000, 131_072],
  ['deepseek-flash', 1_000_000, 384_000],
  ['gemini-3.1-pro-preview', 1_048_576, undefined],
  ['vllm/glm-5.2', undefined, undefined],
] as const)('%s has a window of %s, and may write %s tokens', async ([model, window, limit]) => {
  const worker = await workerOn(model);

  expect((await worker.turn()).result).toMatchObject(DONE);
  expect([worker.driver.progress?.contextWindow, worker.requests[0]?.body.max_tokens]).toEqual([window, limit]);
});

test('a reply is limited to what a small window has left', async () => {
  const worker = await workerOn('claude-sonnet-5-5[32k]');
  await worker.turn('word '.repeat(10_000));

  expect(worker.requests[0]?.body.max_tokens).toBe(8000);
});

test.for([
  ['claude-sonnet-5-5', 'max', { output_config: { effort: 'max' } }, null],
  ['claude-haiku-4-5', 'low', { thinking: { budget_tokens: 2048 } }, null],
  ['gpt-6.1-sol', 'xhigh', { reasoning: { effort: 'xhigh' } }, null],
  ['gemini-3.8-flash', 'max', { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }, 'works at "high"'],
  ['glm-5.2', 'max', { reasoning_effort: 'max' }, null],
  ['glm-5.1', 'low', { thinking: { type: 'enabled' } }, 'no setting for effort'],
  ['grok-4.5', 'low', { reasoning_effort: 'low' }, null],
  ['openrouter/anthropic/claude-sonnet-5.5', 'low', { reasoning: { effort: 'low' } }, null],
  ['gpt-oss', 'high', { think: 'high' }, null],
] as const)('%s is asked for the effort %s', async ([model, effort, sent, said]) => {
  const worker = await workerOn(model, { effort });

  const notes = [...(await worker.turn()).notes, ...(await worker.turn()).notes];

  expect(worker.requests[0]?.body).toMatchObject(sent);
  expect(notes.filter((text) => text.includes('effort'))).toEqual(said ? [expect.stringContaining(said)] : []);
});

test('an effort that the endpoint refuses is left out from then on, and that is said', async () => {
  const script = inOrder({ status: 400, message: 'No such field: reasoning_effort' }, { say: 'Done.' });
  const worker = await workerOn('vllm/any', { effort: 'low' }, script);

  const { result, notes } = await worker.turn();
  await worker.turn();

  expect(result).toMatchObject(DONE);
  expect(notes.at(-1)).toMatch(/^going on at its usual effort, since .*No such field/);
  expect(worker.requests.map(({ body }) => body.reasoning_effort)).toEqual(['low', undefined, undefined]);
});

test('an organisation that gets no summaries of reasoning still gets its answer', async () => {
  const { result, notes } = await (
    await workerOn('gpt-6.1-sol', { userEnv: { OPENAI_API_KEY: UNVERIFIED_KEY } })
  ).turn();

  expect(result).toMatchObject(DONE);
  expect(notes.join()).toContain('without asking for its thinking');
});

test("a key of Z.ai's coding plan finds its endpoint, and stays there", async () => {
  const worker = await workerOn('glm-5.2', { userEnv: { ZAI_API_KEY: CODING_PLAN_KEY } });

  expect((await worker.turn()).result).toMatchObject(DONE);
  expect(pathsOf(worker).map((path) => path.includes('/coding/'))).toEqual([false, true, true]);
});

test('a Z.ai account with neither credit nor a plan is told so, and starts afresh once it has paid', async () => {
  const broke = { status: 429, body: { error: { code: '1113', message: 'Insufficient balance.' } } };
  const worker = await workerOn('glm-5.2', {}, inOrder(broke, broke));

  expect((await worker.turn()).result.error).toContain('add credit to the account, or renew its coding plan');
  await worker.turn();
  expect(pathsOf(worker).map((path) => path.includes('/coding/'))).toEqual([false, true, false]);
});

test('a gateway that lacks Responses gets chat completions', async () => {
  const worker = await workerOn('gpt-5.5', { userEnv: { OPENAI_BASE_URL: '{url}/chat-only/v1' } });

  const { result, notes } = await worker.turn();

  expect(result).toMatchObject(DONE);
  expect(notes.filter((text) => text.startsWith('trying chat completions'))).toHaveLength(1);
});

test('a gateway that can serve a model by neither API ends the turn', async () => {
  const worker = await workerOn('gpt-6.1-sol', { userEnv: { OPENAI_BASE_URL: '{url}/chat-only/v1' } });

  expect((await worker.turn()).result.reason).toBe('error');
  expect(worker.requests).toHaveLength(1);
});

test('an Azure deployment of any name reaches Responses, with its api-version', async () => {
  const toml = '[providers.azure]\nbase_url = "{url}/openai/v1/?api-version=preview"';
  const worker = await workerOn('azure/our-deployment', { toml });

  expect((await worker.turn()).result).toMatchObject(DONE);
  expect(pathsOf(worker).at(-1)).toBe('/openai/v1/responses?api-version=preview');
});

test.for([
  ['openrouter/anthropic/claude-sonnet-5.5', {}],
  ['anthropic/claude-sonnet-5.5', { OPENAI_BASE_URL: '{url}/openrouter/api/v1', ANTHROPIC_BASE_URL: '' }],
] as const)(
  '%s on OpenRouter is cached, gets its signed reasoning back, and costs what is billed',
  async ([model, userEnv]) => {
    const worker = await workerOn(model, { userEnv });

    const { result } = await worker.turn();

    const marked = [{ cache_control: { type: 'ephemeral' } }];
    const details = [{ text: 'Look first.', signature: signatureOf('Look first.') }];
    expect(result).toMatchObject({ ...DONE, costUsd: 2 * OPENROUTER_COST, usage: { cache_read_input_tokens: 400 } });
    expect(worker.requests[1]?.body.messages).toMatchObject([
      { role: 'system', content: marked },
      { role: 'user', content: marked },
      { role: 'assistant', reasoning_details: details },
      { role: 'tool', content: marked },
    ]);
  },
);

test.for(['grok-4.5', 'vllm/grok-4.5', 'vllm/other'])('the reasoning of %s is counted once', async (model) => {
  const worker = await workerOn(model, {}, [{ say: 'Done.', tokens: { output: 750, reasoning: 700 } }]);

  expect((await worker.turn()).result.usage?.output_tokens).toBe(750);
});

test('DeepSeek gets reasoning_content on a reply that had none', async () => {
  const worker = await workerOn('deepseek-flash', {}, [{ read: { path: 'a.txt' } }, { say: 'Done.' }]);

  expect((await worker.turn()).result).toMatchObject(DONE);
});

test.for(['claude-sonnet-4-20250514', 'gpt-no-such-model', 'gemini-no-such-model', 'ollama/no-such-model'])(
  'the error for %s lists what the provider offers',
  async (model) => {
    const worker = await workerOn(model);

    const { error } = (await worker.turn()).result;

    expect(error).toMatch(model.startsWith('claude') ? /it offers: claude-sonnet-5-5, / : /it offers: .*gpt-6\.1-sol/);
    expect(worker.requests).toHaveLength(1);
  },
);

test('[models] gives a price and a window', async () => {
  const toml = '[models."Claude-Sonnet-5-6"]\ninput_price = 3\noutput_price = 15\ncached-price = 0.3\nwindow = 500000';
  const worker = await workerOn('claude-sonnet-5-6', { toml }, [{ say: 'Done.' }]);

  expect((await worker.turn()).result.costUsd).toBeCloseTo((1000 * 3 + 200 * 0.3 + 50 * 15) / 1e6, 10);
  expect(worker.driver.progress?.contextWindow).toBe(500_000);
});

test.for([
  ['[models.glm-5.1]\nwindow = 200000', 'a name with a dot needs quotes'],
  ['[models.mine]\ninput_price = 1', 'needs both input_price and output_price'],
  ['[models.mine]\ninput_price = -1\noutput_price = 1', 'cannot be negative'],
  ['[models.mine]\nwindow = 200', 'must be a number of tokens'],
  ['[models.mine]\nwindwo = 200000', 'unknown key "windwo"'],
] as const)('a fault in [models] is named: %j', async ([toml, message]) => {
  await expect(workerOn('glm-5.2', { toml })).rejects.toThrow(message);
});

const PIXELS = Buffer.from('the bytes of a picture').toString('base64');

async function showImage({ driver }: Worker, by: 'task' | 'steer' = 'task'): Promise<string[]> {
  const path = join(folderWith({ 'shot.png': 'the bytes of a picture' }), 'shot.png');
  const images: Image[] = [{ name: 'shot.png', path, mediaType: 'image/png' }];
  const notes: string[] = [];
  for await (const event of driver.send('look', undefined, by === 'task' ? { images } : {})) {
    if (event.type === 'tool_use' && by === 'steer') driver.steer('and this', images);
    if (event.type === 'system') notes.push(event.data);
    if (event.type === 'result') expect(event.data).toMatchObject(DONE);
  }
  return notes.filter((text) => text.includes('cannot see'));
}

test.for(['claude-sonnet-5-5', 'gpt-6.1-sol', 'gemini-3.8-flash', 'grok-4.5', 'gemma3:4b'])(
  '%s is shown an attached image in every request',
  async (model) => {
    const worker = await workerOn(model);

    expect(await showImage(worker)).toEqual([]);
    expect(worker.requests.map(({ body }) => JSON.stringify(body).includes(PIXELS))).toEqual([true, true]);
    expect(JSON.stringify(worker.driver.history)).not.toContain(PIXELS);
  },
);

test('an image that is sent in mid-turn goes with the next request', async () => {
  const worker = await workerOn('claude-sonnet-5-5', {}, inOrder(...SCRIPT));

  await showImage(worker, 'steer');

  expect(worker.requests.map(({ body }) => JSON.stringify(body).includes(PIXELS))).toEqual([false, true]);
});

test.for([
  ['glm-5.2', []],
  ['vllm/any', [{ status: 400, message: 'This is not a multimodal model.' }]],
] as const)('%s cannot see an image, which the user and the model are told', async ([model, refusals]) => {
  const worker = await workerOn(model, {}, inOrder(...refusals, ...SCRIPT));

  expect(await showImage(worker)).toEqual([expect.stringContaining('shot.png')]);
  expect(JSON.stringify(worker.requests.at(-1)?.body)).not.toContain(PIXELS);
  expect(wordsOf(worker.requests.at(-1))).toContain('shot.png cannot be shown to you');
});
