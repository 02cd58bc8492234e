import { homedir } from 'node:os';
import { writeFiles } from '../../test/kit/files.ts';
import type { ModelServer } from '../../test/kit/model-server.ts';

const QUIET = {
  CLAUDE_CODE_MAX_RETRIES: '4',
  DO_NOT_TRACK: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  npm_config_offline: 'true',
};

const PRICED = { cost: { input: 3, output: 15 }, limit: { context: 200_000, output: 8000 } };
const SEES_AND_THINKS = { modalities: { input: ['text', 'image'], output: ['text'] }, reasoning: true };

/** The keys are only in the environment, so an agent works only if its profile declares the right variable. */
export function pointAgentsAt({ url, env }: ModelServer): void {
  Object.assign(process.env, env, QUIET);
  const unobserved = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
  writeFiles(homedir(), {
    '.claude.json': '{}',
    '.codex/config.toml': [
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'wire_api = "responses"',
      'env_key = "OPENAI_API_KEY"',
    ].join('\n'),
    '.gemini/settings.json': JSON.stringify({ ...unobserved, security: { auth: { selectedType: 'gemini-api-key' } } }),
    '.qwen/settings.json': JSON.stringify({
      ...unobserved,
      security: { auth: { selectedType: 'openai' } },
      model: { name: 'scripted' },
      // It offers an effort only for a model that is listed here.
      modelProviders: { openai: [{ id: 'gpt-5.5', envKey: 'OPENAI_API_KEY', baseUrl: `${url}/v1` }] },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
      ui: { enableFollowupSuggestions: false },
    }),
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'scripted/scripted',
      enabled_providers: ['scripted'],
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: '{env:OPENAI_API_KEY}' },
          models: { scripted: PRICED, other: { ...PRICED, ...SEES_AND_THINKS } },
        },
      },
    }),
  });
}
