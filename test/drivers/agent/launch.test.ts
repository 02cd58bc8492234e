import { expect, test } from 'vitest';
import { agentEnvironment, assertSafeForLauncher } from '../../../src/drivers/agent/launch.ts';
import { resolveExternalProfile } from '../../../src/profiles/agents/external-profile.ts';
import { profileOf } from '../../kit/agent/turns.ts';

const userEnv = {
  PATH: '/bin',
  EDITOR: 'vi',
  GITHUB_TOKEN: 'g',
  ANTHROPIC_API_KEY: 'a',
  GEMINI_API_KEY: 'm',
  CHIMERA_SERVER_TOKEN: 's',
};
const own = (more: object): ReturnType<typeof profileOf> => profileOf({ table: { command: ['a', '{task}'], ...more } });

test.each([
  ['a profile with no env', () => own({}), 'ANTHROPIC_API_KEY EDITOR GEMINI_API_KEY GITHUB_TOKEN PATH'],
  ['a profile with env', () => own({ env: ['GITHUB_TOKEN'] }), 'GITHUB_TOKEN PATH'],
  ['an ACP profile with no env', () => own({ command: ['a'], protocol: 'acp' }), 'EDITOR PATH'],
  ['claude', () => resolveExternalProfile('claude'), 'ANTHROPIC_API_KEY EDITOR PATH'],
  ['claude-acp', () => resolveExternalProfile('claude-acp'), 'ANTHROPIC_API_KEY EDITOR PATH'],
  ['gemini', () => resolveExternalProfile('gemini'), 'EDITOR GEMINI_API_KEY PATH'],
])('what %s inherits', (_, profile, names) => {
  expect(Object.keys(agentEnvironment(profile(), { userEnv })).sort().join(' ')).toBe(names);
});

test("a withheld variable stays out even when declared, and the lane's own go in", () => {
  const profile = own({ env: ['ANTHROPIC_API_KEY'], set_env: { MODE: 'fast' } });

  const env = agentEnvironment(profile, { userEnv, withhold: ['ANTHROPIC_API_KEY'], env: { CHIMERA_LANE: 'B' } });

  expect(env).toEqual({ PATH: '/bin', CHIMERA_LANE: 'B', MODE: 'fast' });
});

test.each([...'&|<>^%'])('%s is refused only on its way to a Windows batch file', (character) => {
  const args = ['--task', `a${character}b`];

  for (const launcher of ['C:\\npm\\gemini.cmd', 'RUN.BAT', 'agent.cmd. ']) {
    expect(() => assertSafeForLauncher([launcher, ...args], 'win32')).toThrow('refusing to pass');
  }
  expect(() => assertSafeForLauncher(['gemini.cmd', '--acp'], 'win32')).not.toThrow();
  expect(() => assertSafeForLauncher(['gemini.exe', ...args], 'win32')).not.toThrow();
  expect(() => assertSafeForLauncher(['gemini.cmd', ...args], 'linux')).not.toThrow();
});
