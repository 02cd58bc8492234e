import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentEnvironment } from '../../src/drivers/agent/launch.ts';
import { isSecret } from '../../src/process/environment.ts';
import { agentReports } from '../../src/profiles/agents/readiness.ts';
import { runnableLanes } from '../../src/profiles/specs/choices.ts';
import { parseLaneSpecs } from '../../src/profiles/specs/lane-spec.ts';
import { type ExternalPlan, planLanes } from '../../src/profiles/specs/plan.ts';
import { complaintOf, configOf, type Machine } from '../kit/config.ts';
import { type Files, folderWith } from '../kit/files.ts';

const installed = ['claude', 'claude-agent-acp', 'codex-acp', 'codex', 'gemini', 'opencode', 'qwen'];
const project = (files: Files = {}): string => join(folderWith({ 'project/a': '', ...files }), 'project');

function planned(
  spec: string,
  machine: Machine = {},
  root = project(),
): ExternalPlan & { notices: string; given: string[] } {
  const config = configOf('', { installed, ...machine });
  const place = { root, workdir: root, mainRoot: root, isIsolated: true };
  const { plans, notices } = planLanes(parseLaneSpecs(spec, config), config, place);
  const plan = plans[0] as ExternalPlan;
  const given = Object.keys(agentEnvironment(plan.profile, { userEnv: config.env, withhold: plan.withhold }));
  return { ...plan, notices: notices.join('\n'), given };
}

const CLOUD_KEYS = {
  CLAUDE_CODE_USE_BEDROCK: ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'AWS_BEARER_TOKEN_BEDROCK'],
  CLAUDE_CODE_USE_VERTEX: ['GOOGLE_APPLICATION_CREDENTIALS'],
  CLAUDE_CODE_USE_FOUNDRY: ['ANTHROPIC_FOUNDRY_API_KEY', 'AZURE_CLIENT_SECRET'],
};
const secrets = Object.fromEntries([...Object.values(CLOUD_KEYS).flat(), 'GH_TOKEN'].map((name) => [name, 'secret']));

test.each(Object.entries(CLOUD_KEYS))("%s, wherever it is set, gives claude that cloud's keys alone", (name, keys) => {
  const settings = JSON.stringify({ env: { [name]: '1' } });
  const lanes = [
    planned('ext:claude', { env: { ...secrets, [name]: '1' } }),
    planned('ext:claude-acp', { env: secrets, home: { '.claude/settings.json': `\uFEFF${settings}` } }),
    planned('ext:claude', { env: secrets }, project({ 'project/.claude/settings.local.json': settings })),
  ];

  for (const { given } of lanes) expect(given.filter(isSecret)).toEqual(keys);
  expect(planned('ext:codex', { env: { ...secrets, [name]: '1' } }).given.filter(isSecret)).toEqual([]);
});

test('a count of tokens is no secret, and doctor names what is withheld', () => {
  const settings = [
    'MAX_THINKING_TOKENS',
    'CLAUDE_CODE_MAX_OUTPUT_TOKENS',
    'MAX_MCP_OUTPUT_TOKENS',
    'QWEN_CODE_TOKEN_LIMIT',
  ];
  const keys = ['GH_TOKEN', 'GITHUB_TOKENS', 'MAX_BOT_TOKEN', 'MINIMAX_API_KEY'];
  const env = Object.fromEntries([...settings, ...keys, 'ANTHROPIC_API_KEY'].map((name) => [name, '1']));

  expect(planned('ext:claude', { env }).given).toEqual(expect.arrayContaining(settings));
  expect(agentReports(configOf('', { env, installed })).find(({ name }) => name === 'claude')?.withheld).toEqual(keys);
});

test("claude gets the MCP servers of the project's path in a file, and those that are off stay off", () => {
  const root = project();
  const mcpServers = { notes: { command: 'notes', env: { KEY: 'hunter2' } } };
  const projects = { [root]: { mcpServers, disabledMcpServers: ['mail'] }, '/other': { mcpServers: { other: {} } } };

  const { profile } = planned('ext:claude', { home: { '.claude.json': JSON.stringify({ projects }) } }, root);

  expect(profile.files?.map(({ namedBy, content }) => [namedBy, JSON.parse(content)])).toEqual([
    ['--mcp-config', { mcpServers }],
    ['--settings', { deniedMcpServers: [{ serverName: 'mail' }] }],
  ]);
});

test("gemini trusts a lane only if it trusts the project, and qwen keeps the project's approvals", () => {
  const root = project();
  const trustWith = (rules: object): string | undefined =>
    planned('ext:gemini', { home: { '.gemini/trustedFolders.json': JSON.stringify(rules) } }, root).profile.setEnv
      .GEMINI_CLI_TRUST_WORKSPACE;
  const approvals = JSON.stringify({ [root]: { notes: { status: 'approved' } }, '/other': { mail: {} } });

  expect(trustWith({ [join(root, '..', 'beside')]: 'TRUST_PARENT' })).toBe('true');
  expect(trustWith({ '/': 'TRUST_FOLDER', [root]: 'DO_NOT_TRUST' })).toBeUndefined();
  expect(trustWith({})).toBeUndefined();
  expect(planned('ext:qwen', { home: { '.qwen/mcpApprovals.json': approvals } }, root).profile.files).toMatchObject([
    { content: '{{workdir_json}: {"notes":{"status":"approved"}}}' },
  ]);
});

test('what cannot come along is named', () => {
  const root = project({ 'CLAUDE.md': 'For all my projects.' });
  const memory = `.claude/projects/${root.replace(/[^a-z0-9]/gi, '-')}/memory`;

  const { notices } = planned('ext:claude', { home: { [`${memory}/MEMORY.md`]: 'x' } }, root);

  expect(notices).toContain(`${join(root, '..', 'CLAUDE.md')}, ~/${memory}.`);
  expect(planned('ext:claude').notices).not.toContain('In a lane');
});

test.each([
  ['', undefined],
  ['sandbox_mode = "danger-full-access"', 'agent-full-access'],
  ['[sandbox_workspace_write]\r\nnetwork_access = true', 'permission-profile:chimera'],
  ['sandbox_mode = "read-only"\n[sandbox_workspace_write]\nnetwork_access = true', undefined],
  ['not toml', undefined],
])('with the config %j, codex starts in the mode %s', (toml, mode) => {
  expect(planned('ext:codex', { home: { '.codex/config.toml': toml } }).profile.setEnv.INITIAL_AGENT_MODE).toBe(mode);
});

test('every built-in agent takes a model, has no limit on its work, and has one on silence', () => {
  for (const name of ['claude', 'claude-acp', 'codex', 'gemini', 'opencode', 'qwen']) {
    const { profile, spec } = planned(`ext:${name}/a/b:7b:::$1`);

    expect(profile.acp?.model ?? profile.command.at(-1)).toBe('a/b:7b');
    expect(spec).toMatchObject({ label: `ext:${name}/a/b:7b`, budget: { max_cost: 1 } });
    expect(profile).toMatchObject({ timeoutS: null, silenceS: 1800 });
  }
  expect(runnableLanes(configOf('', { installed: ['claude'] })).map(({ spec }) => spec)).toContain('ext:claude/opus');
});

test.each([
  ['ext:claude:opus', 'write ext:claude/opus'],
  ['ext:claude/', '"" is not the name of a model'],
  ['ext:claude/--dangerously-skip-permissions', 'is not the name of a model'],
  ['ext:cluade/opus', 'unknown profile "cluade"'],
])('%s is refused', (spec, complaint) => {
  expect(complaintOf(() => planned(spec))).toContain(complaint);
});
