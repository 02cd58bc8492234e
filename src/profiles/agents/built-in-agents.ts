import type { ExternalProfile } from './profile.ts';

/** A built-in profile states only what differs from a plain ACP agent. */
export type BuiltInAgent = Pick<ExternalProfile, 'label' | 'command' | 'env' | 'installHint' | 'loginHint'> &
  Partial<ExternalProfile>;

const CLAUDE_LOGIN = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_BASE_URL',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CLAUDE_CONFIG_DIR',
];

const CLAUDE_COMMANDS = ['.claude/commands', '.claude/skills'];

export const BUILT_IN_AGENTS: Record<string, BuiltInAgent> = {
  claude: {
    label: 'Claude Code',
    // Without `--allowedTools Bash` it may edit files but not run the project's tests.
    command: 'claude -p --output-format stream-json --verbose --allowedTools Bash --permission-mode acceptEdits'.split(
      ' ',
    ),
    protocol: 'stream-json',
    stdin: true,
    env: CLAUDE_LOGIN,
    resumeArgs: ['--resume', '{session}'],
    twoWayArgs: ['--input-format', 'stream-json', '--replay-user-messages', '--permission-prompt-tool', 'stdio'],
    modelArgs: ['--model', '{model}'],
    effortArgs: ['--effort', '{effort}'],
    budgetArgs: ['--max-budget-usd', '{usd}'],
    models: ['opus', 'sonnet', 'haiku'],
    commandFolders: CLAUDE_COMMANDS,
    installHint: 'npm i -g @anthropic-ai/claude-code',
    loginHint: 'run `claude` once and log in, or set ANTHROPIC_API_KEY',
  },
  'claude-acp': {
    label: 'Claude Code (ACP)',
    command: ['claude-agent-acp'],
    env: CLAUDE_LOGIN,
    acp: { mode: 'default' },
    commandFolders: CLAUDE_COMMANDS,
    installHint: 'npm i -g @agentclientprotocol/claude-agent-acp',
    loginHint: 'run `claude` once and log in, or set ANTHROPIC_API_KEY',
    notes: 'claude-agent-acp asks for Node 22, but also runs on Node 20.',
  },
  codex: {
    label: 'Codex',
    command: ['codex-acp'],
    env: ['OPENAI_API_KEY', 'CODEX_API_KEY', 'CODEX_HOME'],
    acp: { reportsNoCost: true },
    models: ['gpt-6.2-sol', 'gpt-6.2-astra'],
    installHint: 'npm i -g @agentclientprotocol/codex-acp',
    // A key in the environment is not enough. Chimera does not log in with it, because Codex would store it.
    loginHint: 'run `npx @openai/codex login`; with a key, pipe it into `npx @openai/codex login --with-api-key`',
  },
  gemini: {
    label: 'Gemini CLI',
    command: ['gemini', '--acp', '--skip-trust'],
    env: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_APPLICATION_CREDENTIALS'],
    acp: { reportsNoCost: true },
    modelArgs: ['--model', '{model}'],
    models: ['pro', 'flash'],
    installHint: 'npm i -g @google/gemini-cli',
    loginHint: 'set GEMINI_API_KEY, or run `gemini` once and choose Vertex AI or a Code Assist licence',
    notes: "Gemini's ACP mode is experimental upstream.",
  },
  opencode: {
    label: 'opencode',
    command: ['opencode', 'acp'],
    env: ['OPENCODE_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'OPENROUTER_API_KEY'],
    acp: { reportsLastReplyOnly: true },
    commandFolders: ['.opencode/commands', '.opencode/command', '.opencode/skills', '.claude/skills', '.agents/skills'],
    installHint: 'npm i -g opencode-ai',
    loginHint: 'run `opencode auth login`',
  },
  qwen: {
    label: 'Qwen Code',
    command: ['qwen', '--acp'],
    env: ['OPENAI_API_KEY', 'DASHSCOPE_API_KEY'],
    // Over ACP it would otherwise ask its model before its MCP servers have started.
    setEnv: { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
    acp: { mode: 'default', reportsNoCost: true },
    modelArgs: ['--model', '{model}'],
    commandFolders: ['.qwen/commands', '.qwen/skills'],
    installHint: 'npm i -g @qwen-code/qwen-code',
    loginHint: 'run `qwen` once and log in, or set OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL',
  },
};
