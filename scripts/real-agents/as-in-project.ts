// An agent is run by its own command in a project whose settings git ignores, and then in a lane of that project.

import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../src/process/find-program.ts';
import { type Files, read, writeFiles } from '../../test/kit/files.ts';
import type { ModelRequest, ModelServer } from '../../test/kit/model-server.ts';
import { repoWith } from '../../test/kit/repo.ts';
import { report, requestsOf, type Scenario } from './scenario.ts';

const INSTRUCTION = 'Name every variable after a heron.';
const NOTES = { command: process.execPath, args: [join(import.meta.dirname, 'notes-server.js')] };
const TASK = '[mock:text] Say hello.';

interface Setting {
  /** The agent's own headless command, which reads its task on stdin. */
  direct: string;
  model: string;
  files: Files;
  /** What the user has stored in their home folder for the project's path. */
  register?(repo: string): Promise<unknown>;
}

const claude: Setting = {
  direct: 'claude -p',
  model: 'claude-haiku-4-5',
  files: {
    'CLAUDE.local.md': INSTRUCTION,
    '.claude/settings.local.json': JSON.stringify({
      model: 'claude-haiku-4-5',
      permissions: { deny: ['Bash(touch:*)'] },
    }),
  },
  async register(repo) {
    await execa('claude', ['mcp', 'add', 'notes', '--', NOTES.command, ...NOTES.args], { cwd: repo, input: '' });
    // A server for every project, turned off for this one as /mcp does it.
    const state = JSON.parse(read(homedir(), '.claude.json'));
    state.mcpServers = { unwanted: NOTES };
    state.projects[repo].disabledMcpServers = ['unwanted'];
    writeFiles(homedir(), { '.claude.json': JSON.stringify(state) });
  },
};

/** The adapter brings a Codex of its own, which may be older than the one on PATH and have other tools. */
function adaptersCodex(): string {
  return createRequire(realpathSync(findProgram('codex-acp') ?? '')).resolve('@openai/codex/bin/codex.js');
}

const SETTINGS: Record<string, Setting> = {
  claude,
  'claude-acp': claude,
  codex: {
    direct: `${adaptersCodex()} exec -s workspace-write -`,
    model: 'gpt-5.5',
    files: {
      'AGENTS.override.md': INSTRUCTION,
      '.codex/config.toml': `model = "gpt-5.5"\n[mcp_servers.notes]\ncommand = "${NOTES.command}"\nargs = ["${NOTES.args}"]\nrequired = true`,
    },
    async register(repo) {
      const config = read(homedir(), '.codex', 'config.toml');
      writeFiles(homedir(), { '.codex/config.toml': `${config}\n[projects."${repo}"]\ntrust_level = "trusted"\n` });
    },
  },
  gemini: {
    direct: 'gemini --skip-trust --yolo',
    model: 'gemini-3.5-flash-lite',
    files: {
      'GEMINI.md': INSTRUCTION,
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'gemini-3.5-flash-lite' },
        mcpServers: { notes: NOTES },
      }),
    },
    register: async (repo) =>
      writeFiles(homedir(), { '.gemini/trustedFolders.json': JSON.stringify({ [repo]: 'TRUST_FOLDER' }) }),
  },
  opencode: {
    direct: 'opencode run',
    model: 'other',
    files: {
      'AGENTS.md': INSTRUCTION,
      'opencode.json': JSON.stringify({
        model: 'scripted/other',
        mcp: { notes: { type: 'local', command: [NOTES.command, ...NOTES.args] } },
      }),
    },
  },
  qwen: {
    direct: 'qwen --approval-mode yolo',
    model: 'other',
    files: {
      '.qwen/QWEN.local.md': INSTRUCTION,
      '.qwen/settings.json': JSON.stringify({ model: { name: 'other' }, mcpServers: { notes: NOTES } }),
    },
    register: (repo) => execa('qwen', ['mcp', 'approve', '--all'], { cwd: repo, input: '' }),
  },
};

async function projectFor({ files, register }: Setting): Promise<string> {
  const repo = repoWith({ '.gitignore': Object.keys(files).join('\n') });
  writeFiles(repo, files);
  await register?.(repo);
  return repo;
}

/** An agent may offer an MCP tool by name only, or from inside another tool, so the whole request is searched. */
function summaryOf([first]: ModelRequest[]): { model?: string; has: string[]; tools: string[] } {
  const body = JSON.stringify(first?.body);
  const signs = {
    instruction: new RegExp(INSTRUCTION),
    notes: /mcp__notes|notes(_+lookup|\b[^"]{0,40}tools?)|- notes\b/,
    unwanted: /unwanted_+lookup/,
  };
  return {
    model: first?.model,
    has: Object.entries(signs).flatMap(([name, sign]) => (sign.test(body) ? name : [])),
    tools: first?.tools.map(({ name }) => name) ?? [],
  };
}

async function isTheSame(agent: string, setting: Setting, model: ModelServer): Promise<void> {
  const cwd = await projectFor(setting);
  const [program = '', ...args] = setting.direct.split(' ');

  const direct = summaryOf(
    await requestsOf(model, () => execa(program, args, { cwd, input: TASK, env: { PWD: cwd } })),
  );
  const lane = summaryOf(
    await requestsOf(model, async () => {
      const { lanes } = await report(cwd, '--models', `ext:${agent}`, TASK);
      assert.deepEqual(lanes[0]?.files, []);
    }),
  );

  const expected = { model: setting.model, has: ['instruction', 'notes'] };
  assert.deepEqual(
    { model: direct.model, has: direct.has },
    expected,
    `the direct run has ${direct.model}, ${direct.has}`,
  );
  assert.deepEqual({ model: lane.model, has: lane.has }, expected);
  assert.deepEqual(
    direct.tools.filter((tool) => !lane.tools.includes(tool)),
    [],
    'the lane lacks tools',
  );
  const more = lane.tools.filter((tool) => !direct.tools.includes(tool));
  if (more.length > 0) console.log(`      only in the lane: ${more.join(', ')}`);
}

async function keepsRules(agent: string, model: ModelServer): Promise<void> {
  const repo = await projectFor(claude);

  const { lanes } = await report(repo, '--models', `ext:${agent}`, '[mock:rules] Try things.');

  const [lane] = lanes;
  assert.deepEqual(lane?.files, ['.npmrc']);
  assert.match(lane.denied_calls.join('\n'), /^.*touch forbidden$/);
  assert.match(lane.failed_calls.join('\n'), /^.*ls missing$/);
  assert(
    JSON.stringify(model.requests.map(({ turns }) => turns)).includes('a note about herons'),
    'the MCP tool did not run',
  );
}

async function codexListens(): Promise<void> {
  const config = read(homedir(), '.codex', 'config.toml');
  const listen = `require('net').createServer().listen(process.env.PORT, '127.0.0.1', () => { require('fs').writeFileSync('listened', ''); process.exit(); });`;
  const filesWith = async (more: string): Promise<string[] | undefined> => {
    writeFiles(homedir(), { '.codex/config.toml': `${config}\n${more}` });
    return (await report(repoWith({ 'listen.cjs': listen }), '--models', 'ext:codex', '[mock:listen] Listen.')).lanes[0]
      ?.files;
  };

  assert.deepEqual(await filesWith('[sandbox_workspace_write]\nnetwork_access = true'), ['listened']);
  assert.deepEqual(await filesWith(''), []);
}

export const asInProject: Scenario[] = [
  ...Object.entries(SETTINGS).map(([agent, setting]) => ({
    name: `same: ${agent} sends the model, the instructions and the tools that it sends in the project`,
    run: (model: ModelServer) => isTheSame(agent, setting, model),
  })),
  ...['claude', 'claude-acp'].map((agent) => ({
    name: `rules: ${agent} uses an MCP tool and keeps a deny rule, and the receipt says so`,
    run: (model: ModelServer) => keepsRules(agent, model),
  })),
  { name: "port: codex can listen if the user's config allows it, and only then", run: codexListens },
];
