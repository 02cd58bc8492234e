import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { customProfile, resolveExternalProfile } from '../../src/profiles/agents/external-profile.ts';
import { complaintOf, configOf } from '../kit/config.ts';

test("a user's profile has the documented defaults", () => {
  const config = configOf('[external_agents.mine]\ncommand = ["~/bin/mine", "--prompt={task}"]');

  expect(resolveExternalProfile('mine', config)).toMatchObject({
    command: [join(config.home, 'bin/mine'), '--prompt={task}'],
    protocol: 'stream-json',
    stdin: false,
    timeoutS: 900,
    env: null,
    builtIn: false,
  });
});

test('a profile extends another with arguments and variables', () => {
  const config = configOf(`
    [external_agents.opus]
    extends = "claude"
    args = ["--model", "opus"]
    set_env = { CLAUDE_CONFIG_DIR = "~/.claude-work" }
    [external_agents.patient]
    extends = "opus"
    env = ["MORE_TOKEN"]
    timeout = 0`);
  const claude = resolveExternalProfile('claude', config);

  expect(resolveExternalProfile('patient', config)).toMatchObject({
    name: 'patient',
    command: [...claude.command, '--model', 'opus'],
    stdin: true,
    builtIn: true,
    timeoutS: null,
    env: [...(claude.env ?? []), 'MORE_TOKEN'],
    setEnv: { CLAUDE_CONFIG_DIR: join(config.home, '.claude-work') },
  });
});

test('a table replaces the built-in of its name, or extends it', () => {
  const replaced = configOf('[external_agents.claude]\ncommand = ["mine", "{task}"]');
  const extended = configOf('[external_agents.claude]\nextends = "claude"\nargs = ["-x"]');

  expect(resolveExternalProfile('claude', replaced)).toMatchObject({ command: ['mine', '{task}'], builtIn: false });
  expect(resolveExternalProfile('claude', extended).command.at(-1)).toBe('-x');
});

test('only a profile that lists a saved key is given it', () => {
  const config = configOf('[external_agents.mine]\nextends = "codex"\nenv = ["MINE_API_KEY"]', {
    home: { '.config/chimera/env': 'MINE_API_KEY=1\nOPENAI_API_KEY=2' },
  });

  expect(resolveExternalProfile('mine', config).setEnv).toEqual({ MINE_API_KEY: '1' });
});

test('an unknown profile is told the known ones and how to add one', () => {
  const config = configOf('[external_agents.myagent]\ncommand = ["myagent", "{task}"]');

  expect(complaintOf(() => resolveExternalProfile('cluade', config)).split('\n  ')).toEqual([
    'unknown profile "cluade"',
    'did you mean "claude"?',
    'known profiles: claude, claude-acp, codex, gemini, myagent, opencode, qwen',
    'add your own under [external_agents.<name>] in ~/.chimera/config.toml',
  ]);
});

test.each([
  ['command = ["a"]', 'line 2: the profile "bad" has no {task}'],
  ['protocol = "text"', 'line 1: the profile "bad" has no command'],
  ['command = "a {task}"', 'command must be a list'],
  ['command = ["a -p {task}"]', 'has {task} in the name of its program'],
  ['command = ["a", "{task}"]\nstdin = true', 'has both {task} and stdin = true'],
  ['command = ["a", "{task}"]\nprotocol = "acp"', 'gets its task through ACP'],
  ['command = ["a", "{task}"]\nprotocol = "streamjson"', 'did you mean "stream-json"?'],
  ['comand = ["a", "{task}"]', 'did you mean "command"?'],
  ['extends = "nobody"', 'extends the unknown profile "nobody"'],
  ['extends = "bad"', 'extends itself'],
  ['extends = "twin"\n[external_agents.twin]\nextends = "bad"', 'bad → twin → bad'],
])('the profile %j fails when it is used, and only then', (table, complaint) => {
  const config = configOf(`[external_agents.bad]\n${table}`);

  expect(resolveExternalProfile('claude', config).name).toBe('claude');
  expect(complaintOf(() => resolveExternalProfile('bad', config))).toContain(complaint);
  expect(complaintOf(() => resolveExternalProfile('bad', config))).toContain('known profiles: bad, claude');
});

test('a custom command is split as a shell would, and a pipe is an argument', () => {
  const { command, protocol } = customProfile(`agent --name "two words" 'a $HOME' a\\ b "" | tee; $(id)`);

  expect(command).toEqual(['agent', '--name', 'two words', 'a $HOME', 'a b', '', '|', 'tee;', '$(id)']);
  expect(protocol).toBe('acp');
});

test.each([
  ['agent "open', 'a quote is not closed'],
  ['agent \\', 'ends in a backslash'],
  ['  ', 'names no program'],
  ['a'.repeat(40_000), 'longer than the limit'],
])('the custom command %.20s is refused', (line, complaint) => {
  expect(complaintOf(() => customProfile(line))).toContain(complaint);
});

test('any arguments survive being quoted into a custom command', () => {
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      expect(customProfile(['agent', ...words].map(quoted).join(' ')).command).toEqual(['agent', ...words]);
    }),
    { numRuns: 500 },
  );
});
