import { expect, test } from 'vitest';
import { routeModel } from '../../src/profiles/models/routing.ts';
import { defaultModel, runnableLanes } from '../../src/profiles/specs/choices.ts';
import { complaintOf, configOf } from '../kit/config.ts';

const GATEWAY = { ANTHROPIC_BASE_URL: 'https://api.z.ai/api/anthropic/', ANTHROPIC_AUTH_TOKEN: 'token' };
const EVERY_KEY = Object.fromEntries(
  ['ANTHROPIC', 'OPENAI', 'GOOGLE', 'ZAI', 'XAI', 'DEEPSEEK'].map((vendor) => [`${vendor}_API_KEY`, vendor]),
);
const LAB = '[providers.lab]\nbase_url = "http://127.0.0.1:8000/v1"\nprotocol = "openai"\napi_key_env = "LAB_KEY"';

test.each([
  ['claude-sonnet-4-5[1m]', 'https://api.anthropic.com', 'claude-sonnet-4-5', 'ANTHROPIC_API_KEY'],
  ['gpt-5', 'https://api.openai.com/v1', 'gpt-5', 'OPENAI_API_KEY'],
  ['o3', 'https://api.openai.com/v1', 'o3', 'OPENAI_API_KEY'],
  ['gemini-2.5-pro', 'https://generativelanguage.googleapis.com', 'gemini-2.5-pro', 'GOOGLE_API_KEY'],
  ['GLM-5.2', 'https://api.z.ai/api/paas/v4', 'GLM-5.2', 'ZAI_API_KEY'],
  ['grok-4', 'https://api.x.ai/v1', 'grok-4', 'XAI_API_KEY'],
  ['deepseek-chat', 'https://api.deepseek.com/v1', 'deepseek-chat', 'DEEPSEEK_API_KEY'],
  ['llama3', 'http://localhost:11434', 'llama3', null],
  ['vllm/org/model', 'http://localhost:8000/v1', 'org/model', null],
  ['lab/some:model', 'http://127.0.0.1:8000/v1', 'some:model', 'LAB_KEY'],
  ['novel', 'https://api.openai.com/v1', 'novel', 'OPENAI_API_KEY'],
])('%s goes to %s', (model, baseUrl, modelId, keyVariable) => {
  const config = configOf(LAB, { env: { ...EVERY_KEY, LAB_KEY: 'lab' } });

  expect(routeModel(model, config)).toMatchObject({ baseUrl, modelId, keyVariable });
});

test.each(['qwen3:8b', 'glm-4.6:cloud', 'gpt-oss', 'ollama/gpt-5'])('%s never reaches a hosted provider', (model) => {
  expect(routeModel(model, configOf('', { env: { ...EVERY_KEY, ...GATEWAY } })).provider).toBe('ollama');
});

test("a gateway gets its own token, never the key that is Anthropic's", () => {
  const config = configOf('', { env: { ...GATEWAY, ANTHROPIC_API_KEY: 'key' } });

  expect(routeModel('glm-5.2[1m]', config)).toMatchObject({
    protocol: 'anthropic',
    baseUrl: 'https://api.z.ai/api/anthropic',
    key: 'token',
    bearer: true,
    priceProvider: 'zai',
  });
});

test.each([
  ['0.0.0.0', 'http://0.0.0.0:11434'],
  ['gpu:8080', 'http://gpu:8080'],
  ['https://gpu.example/v1/', 'https://gpu.example'],
])('OLLAMA_HOST=%s is understood', (OLLAMA_HOST, baseUrl) => {
  expect(routeModel('qwen3:8b', configOf('', { env: { OLLAMA_HOST } })).baseUrl).toBe(baseUrl);
});

test.each([
  ['claude-opus-4', {}, 'ANTHROPIC_API_KEY is not set'],
  ['gpt-5', { OPENAI_API_KEY: ' ' }, 'OPENAI_API_KEY is not set'],
  ['glm-5.2', { ANTHROPIC_API_KEY: 'key' }, 'ZAI_API_KEY is not set'],
  ['kimi-k2', { ANTHROPIC_API_KEY: 'key' }, 'ANTHROPIC_BASE_URL'],
  ['lab/model', EVERY_KEY, 'LAB_KEY is not set'],
  ['lba/model', EVERY_KEY, 'did you mean lab/model?'],
  ['olama/qwen3', EVERY_KEY, 'did you mean ollama/qwen3?'],
  ['claude', EVERY_KEY, 'did you mean ext:claude?'],
  ['opencode', EVERY_KEY, 'did you mean ext:opencode?'],
  ['novel', {}, 'no provider is known'],
  ['gpt-5', { OPENAI_API_KEY: 'k', OPENAI_BASE_URL: 'localhost:8000' }, 'OPENAI_BASE_URL must be a URL'],
  ['gpt-5', { OPENAI_API_KEY: 'two\nlines' }, 'OPENAI_API_KEY holds a line break'],
])('%s is refused before any request (%#)', (model, env, complaint) => {
  expect(complaintOf(() => routeModel(model, configOf(LAB, { env })))).toContain(complaint);
});

test('the default model needs its key', () => {
  expect(defaultModel(configOf())).toBeNull();
  expect(defaultModel(configOf('', { env: EVERY_KEY }))).toBe('claude-sonnet-5-5');
  expect(defaultModel(configOf('', { env: { ...GATEWAY, ANTHROPIC_MODEL: 'glm-5.2' } }))).toBe('glm-5.2');
});

test('the picker offers only what can run here', () => {
  const lanes = '[lanes.mapped]\nmodel = "glm-5.2"\n[lanes.keyless]\nmodel = "gpt-5"';

  const choices = runnableLanes(configOf(lanes, { env: GATEWAY, installed: ['claude'] }));

  expect(choices.map(({ spec }) => spec)).toEqual([
    'ext:claude',
    'mapped',
    'glm-5.2',
    'ext:claude/opus',
    'ext:claude/sonnet',
    'ext:claude/haiku',
  ]);
});
