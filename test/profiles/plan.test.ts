import { describe, expect, test } from 'vitest';
import { parseLaneSpecs } from '../../src/profiles/specs/lane-spec.ts';
import { planLanes } from '../../src/profiles/specs/plan.ts';
import { complaintOf, configOf, type Machine } from '../kit/config.ts';

const ZAI = 'https://api.z.ai/api/anthropic';
const GATEWAY = { ANTHROPIC_BASE_URL: ZAI, ANTHROPIC_AUTH_TOKEN: 'zai-token' };

function launch(models: string, machine: Machine, toml = ''): { banner: string; withheld: string[][] } {
  const config = configOf(toml, { installed: ['claude', 'claude-agent-acp', 'codex-acp'], ...machine });
  const { plans, notices } = planLanes(parseLaneSpecs(models, config), config);
  return {
    banner: notices.join('\n'),
    withheld: plans.flatMap((plan) => (plan.kind === 'external' ? [plan.withhold] : [])),
  };
}

test("the banner names each lane's endpoint and key variable, and never a key", () => {
  const env = { ZAI_API_KEY: 'hush', ZAI_BASE_URL: 'https://me:hush@proxy.example/v4?k=hush', OPENAI_API_KEY: 'hush' };

  const { banner } = launch('ext:claude,glm-5.2[1m],ext:codex,qwen3:8b', { env });

  expect(banner.split('\n')).toEqual([
    'A ext:claude → https://api.anthropic.com, its own login',
    'B glm-5.2[1m] → https://proxy.example/v4, key ZAI_API_KEY',
    'C ext:codex → the endpoint in its own settings, key OPENAI_API_KEY or its own login',
    'D qwen3:8b → http://localhost:11434, no key',
    expect.stringContaining('real money'),
  ]);
});

test('every fault is named at once', () => {
  const complaint = complaintOf(() => launch('ext:gemini,gpt-5,gpt-5,ext:nobody', {}));

  expect(complaint).toContain('the program "gemini" is not installed');
  expect(complaint).toContain('npm i -g @google/gemini-cli');
  expect(complaint.match(/OPENAI_API_KEY is not set/g)).toHaveLength(1);
  expect(complaint).toContain('unknown profile "nobody"');
});

test("a role's missing key is found before the start", () => {
  const toml = '[lanes.team]\nmodel = "qwen3:8b"\nroles = { review = "gpt-5" }';

  expect(complaintOf(() => launch('team', {}, toml))).toContain('OPENAI_API_KEY is not set');
});

test("a provider's key is withheld from an agent that did not declare it, whatever it is called", () => {
  const toml = '[providers.lab]\nbase_url = "http://127.0.0.1:1"\napi_key_env = "LAB_KEY"';

  expect(launch('ext:codex', { env: { LAB_KEY: 'hush' } }, toml).withheld).toEqual([['LAB_KEY']]);
});

describe('ANTHROPIC_BASE_URL', () => {
  test("is withheld from every Claude lane, with its token and models, when it serves another vendor's model", () => {
    const env = {
      ...GATEWAY,
      ANTHROPIC_API_KEY: 'real',
      ANTHROPIC_DEFAULT_OPUS_MODEL: 'glm-5.2',
      ANTHROPIC_MODEL: 'opus',
    };
    const names = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_DEFAULT_OPUS_MODEL'];

    const { banner, withheld } = launch(
      'ext:claude,ext:claude-acp,ext:opus,glm-5.2',
      { env },
      '[external_agents.opus]\nextends = "claude"',
    );

    expect(withheld).toEqual([names, names, names]);
    expect(banner).toContain(`Withheld from ext:claude: ${names.join(', ')}`);
    expect(banner).toContain('A ext:claude → https://api.anthropic.com, key ANTHROPIC_API_KEY');
    expect(banner).toContain(`D glm-5.2 → ${ZAI}, key ANTHROPIC_AUTH_TOKEN`);
  });

  test("takes ANTHROPIC_API_KEY with it when that holds the other vendor's key", () => {
    const env = { ANTHROPIC_BASE_URL: ZAI, ANTHROPIC_API_KEY: 'zai-key' };

    const { withheld } = launch('ext:claude,glm-5.2', { env });

    expect(withheld[0]).toEqual(['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']);
  });

  test('is withheld when only a role goes through it', () => {
    const toml = '[lanes.team]\nmodel = "qwen3:8b"\nroles = { review = "glm-5.2" }';

    expect(launch('ext:claude,team', { env: GATEWAY }, toml).withheld[0]).toContain('ANTHROPIC_BASE_URL');
  });

  test.each(['ext:claude', 'ext:claude,claude-opus-4', 'ext:claude,glm-5.2'])(
    'stays, with a notice, when no other vendor is reached through it: %s',
    (models) => {
      const { banner, withheld } = launch(models, { env: { ...GATEWAY, ZAI_API_KEY: 'direct' } });

      expect(withheld).toEqual([[]]);
      expect(banner).toContain(`ANTHROPIC_BASE_URL sends ext:claude to ${ZAI}`);
    },
  );

  test('stays for a profile that asks for that endpoint itself', () => {
    const toml = `[external_agents.harness]\nextends = "claude"\nset_env = { ANTHROPIC_BASE_URL = "${ZAI}" }`;

    expect(launch('ext:harness,glm-5.2', { env: GATEWAY }, toml).withheld).toEqual([[]]);
  });

  test("is reported when it is in Claude Code's own settings, where it cannot be withheld", () => {
    const home = { '.claude/settings.json': JSON.stringify({ env: GATEWAY }) };

    const { banner } = launch('ext:claude,glm-5.2', { env: GATEWAY, home });

    expect(banner).toContain(`A ext:claude → ${ZAI}, key ANTHROPIC_AUTH_TOKEN`);
    expect(banner).toMatch(/ANTHROPIC_BASE_URL in .*settings.json sends ext:claude to/);
  });
});

describe('a Claude subscriber', () => {
  test('is told that an exported key means metered billing', () => {
    expect(launch('ext:claude', { env: { ANTHROPIC_API_KEY: 'key' } }).banner).toContain('billed by the token');
  });

  test("keeps the subscription when the key is saved for Chimera's own loop only", () => {
    const { banner } = launch('ext:claude,claude-opus-4', { home: { '.config/chimera/env': 'ANTHROPIC_API_KEY=key' } });

    expect(banner).toContain('A ext:claude → https://api.anthropic.com, its own login');
    expect(banner).toContain('B claude-opus-4 → https://api.anthropic.com, key ANTHROPIC_API_KEY');
    expect(banner).not.toContain('billed by the token');
  });
});
