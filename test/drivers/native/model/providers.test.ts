// What each provider is sent. The field names are those of the providers' API references.
import { expect, test } from 'vitest';
import { ask } from '../../../../src/drivers/native/ask.ts';
import { NativeDriver } from '../../../../src/drivers/native/driver.ts';
import { loadConfig } from '../../../../src/profiles/config/config.ts';
import { routeModel } from '../../../../src/profiles/models/routing.ts';
import { writeFiles } from '../../../kit/files.ts';
import { MODEL_KEY, type ModelRequest } from '../../../kit/model-server.ts';
import { ownLoop, takeTurn, type WorkerSetup } from '../../../kit/model-worker.ts';

const SCRIPT = [{ think: 'Look first.', say: 'Reading.', read: { path: 'a.txt' } }, { say: 'Done.' }];
const BEARER = `Bearer ${MODEL_KEY}`;

/** The second request of a turn, which carries a reply and a tool's result back. */
async function secondRequest(model: string, setup: WorkerSetup = {}): Promise<ModelRequest> {
  const worker = await ownLoop(SCRIPT, { model, files: { 'a.txt': 'alpha\n' }, ...setup });
  const { result, events } = await worker.turn('read it');
  expect(result).toMatchObject({ reason: 'completed', answer: 'Done.', usage: { output_tokens: 100 } });
  expect(events.map((event) => (event.type === 'thinking_chunk' ? event.data : '')).join('')).toBe('Look first.');
  return worker.requests[1] as ModelRequest;
}

test('Anthropic gets signed thinking back, and cache marks on the system prompt and the last two requests', async () => {
  const { path, headers, body } = await secondRequest('claude-sonnet-4-5');

  const cache_control = { type: 'ephemeral' };
  expect(path).toBe('/v1/messages');
  expect(headers).toMatchObject({ 'x-api-key': MODEL_KEY, 'anthropic-version': '2023-06-01' });
  expect(body).toMatchObject({
    model: 'claude-sonnet-4-5',
    max_tokens: 64_000,
    thinking: { type: 'enabled', budget_tokens: 16_384 },
    stream: true,
    system: [{ type: 'text', cache_control }],
  });
  expect(body.tools).toContainEqual(
    expect.objectContaining({ name: 'bash', input_schema: expect.objectContaining({ required: ['command'] }) }),
  );
  expect(body.messages).toMatchObject([
    { role: 'user', content: [{ text: 'read it', cache_control }] },
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Look first.', signature: 'bW9jaw==' },
        { type: 'text', text: 'Reading.' },
        { type: 'tool_use', name: 'read_file', input: { path: 'a.txt' } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', content: '1\talpha', cache_control }] },
  ]);
});

test('signed thinking survives a restart, and is left out once what came before it has changed', async () => {
  const worker = await ownLoop(SCRIPT, { model: 'claude-sonnet-4-5' });
  await worker.turn();
  const sendsThinking = async (): Promise<boolean> => {
    const driver = new NativeDriver(worker.options);
    driver.restore({ history: JSON.parse(JSON.stringify(worker.driver.history)), session: null });
    const before = worker.requests.length;
    await takeTurn(driver);
    return JSON.stringify(worker.requests[before]?.body).includes('signature');
  };

  expect(await sendsThinking()).toBe(true);
  writeFiles(worker.dir, { 'AGENTS.md': 'A new rule.' });
  expect(await sendsThinking()).toBe(false);
});

test('each request of a conversation begins with the one before, so that it can be cached', async () => {
  const worker = await ownLoop(SCRIPT);
  await worker.turn('one');
  await worker.turn('two');

  const prompts = worker.requests.map(({ body }) => JSON.stringify([body.tools, body.messages]).slice(0, -2));
  expect(prompts).toHaveLength(4);
  for (const [index, prompt] of prompts.slice(1).entries())
    expect(prompt.startsWith(String(prompts[index]))).toBe(true);
});

test("GLM behind an Anthropic-style endpoint gets the token as a bearer, and not Anthropic's key", async () => {
  const userEnv = { ZAI_API_KEY: '', ANTHROPIC_BASE_URL: '{url}/api/anthropic', ANTHROPIC_AUTH_TOKEN: 'gateway-token' };
  const { path, headers, body } = await secondRequest('glm-5.2[1m]', { userEnv });

  expect(path).toBe('/api/anthropic/v1/messages');
  expect(headers.authorization).toBe('Bearer gateway-token');
  expect(headers['x-api-key']).toBeUndefined();
  expect(body).toMatchObject({ model: 'glm-5.2', max_tokens: 131_072 });
});

test('Z.ai gets chat completions, with its reasoning back and usage asked for', async () => {
  const { path, headers, body } = await secondRequest('glm-5.2[1m]');

  expect([path, headers.authorization]).toEqual(['/api/paas/v4/chat/completions', BEARER]);
  expect(body).toMatchObject({ model: 'glm-5.2', stream: true, stream_options: { include_usage: true } });
  expect(body.messages).toEqual([
    { role: 'system', content: expect.any(String) },
    { role: 'user', content: 'read it' },
    {
      role: 'assistant',
      content: 'Reading.',
      reasoning_content: 'Look first.',
      tool_calls: [
        { id: expect.any(String), type: 'function', function: { name: 'read_file', arguments: '{"path":"a.txt"}' } },
      ],
    },
    { role: 'tool', tool_call_id: expect.any(String), content: '1\talpha' },
  ]);
});

test("OpenAI's Responses stores nothing, so the reasoning goes back encrypted", async () => {
  const { path, headers, body } = await secondRequest('gpt-5-codex');

  expect([path, headers.authorization]).toEqual(['/v1/responses', BEARER]);
  expect(body).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] });
  expect(body.tools).toContainEqual(expect.objectContaining({ type: 'function', name: 'bash', strict: false }));
  expect(body.input).toMatchObject([
    { role: 'developer' },
    { role: 'user' },
    { type: 'reasoning', encrypted_content: 'bW9jaw==' },
    { role: 'assistant' },
    { type: 'function_call', name: 'read_file', arguments: '{"path":"a.txt"}' },
    { type: 'function_call_output', output: '1\talpha' },
  ]);
});

test('Google gets the thought signature back with the call', async () => {
  const { path, headers, body } = await secondRequest('gemini-2.5-pro');

  expect(path).toBe('/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse');
  expect(headers['x-goog-api-key']).toBe(MODEL_KEY);
  expect(body.contents).toMatchObject([
    { role: 'user' },
    {
      role: 'model',
      parts: [
        { thought: true },
        { text: 'Reading.' },
        { functionCall: { name: 'read_file' }, thoughtSignature: 'bW9jaw==' },
      ],
    },
    { role: 'user', parts: [{ functionResponse: { name: 'read_file' } }] },
  ]);
});

test.for([
  ['qwen3:8b', 32_768],
  ['ollama/qwen3:8b[64k]', 64_000],
] as const)('Ollama gets %s at its own endpoint, with the window set', async ([model, num_ctx]) => {
  const { path, headers, body } = await secondRequest(model);

  expect([path, headers.authorization]).toEqual(['/api/chat', undefined]);
  expect(body).toMatchObject({ model: 'qwen3:8b', options: { num_ctx }, truncate: false });
  expect(body.messages).toMatchObject([
    { role: 'system' },
    { role: 'user', content: 'read it' },
    {
      role: 'assistant',
      thinking: 'Look first.',
      tool_calls: [{ function: { name: 'read_file', arguments: { path: 'a.txt' } } }],
    },
    { role: 'tool', tool_name: 'read_file', content: '1\talpha' },
  ]);
});

test("vLLM gets the model's own name, and no key when none is set", async () => {
  const { path, headers, model } = await secondRequest('vllm/Qwen/Qwen3-32B');

  expect([path, model, headers.authorization]).toEqual(['/v1/chat/completions', 'Qwen/Qwen3-32B', undefined]);
});

test('a configured provider gets its own key', async () => {
  const toml = '[providers.lab]\nbase_url = "{url}/lab/v1"\nprotocol = "openai"\napi_key_env = "LAB_KEY"';
  const { path, headers } = await secondRequest('lab/some-model', { toml, userEnv: { LAB_KEY: 'lab-key' } });

  expect([path, headers.authorization]).toEqual(['/lab/v1/chat/completions', 'Bearer lab-key']);
});

test("a configured provider with no key is not sent the vendor's", async ({ onTestFinished }) => {
  process.env.ANTHROPIC_API_KEY = 'the-users-own-key';
  onTestFinished(() => void delete process.env.ANTHROPIC_API_KEY);
  const toml = '[providers.lab]\nbase_url = "{url}/v1"\nprotocol = "anthropic"';

  const { path, headers } = await secondRequest('lab/claude-sonnet-5-5', { toml });

  expect(path).toBe('/v1/messages');
  expect(JSON.stringify(headers)).not.toMatch(/the-users-own-key|scripted-model-key/);
});

test('ask returns one reply and its cost, with no tools and no cache surcharge', async () => {
  const { options, requests } = await ownLoop(() => ({ think: 'Hm.', say: 'B' }));
  const route = routeModel('claude-sonnet-4-5', options.config ?? loadConfig());

  const answer = await ask(route, { system: 'Judge.', prompt: 'A or B?' });

  expect(answer).toMatchObject({ text: 'B', usage: { input_tokens: 1000 }, costUsd: expect.closeTo(0.00381, 8) });
  expect(JSON.stringify(requests[0]?.body)).not.toMatch(/tools|cache_control/);
});
