import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../kit/files.ts';
import { newUser, type User } from '../kit/user.ts';

function userWithFaults(): User {
  const user = newUser({
    env: { ZAI_API_KEY: 'hush-zai', LAB_KEY: 'hush-lab', ZAI_BASE_URL: 'https://me:hush-url@proxy.example/v4' },
    config: `[external_agents.mine]
      command = ["node", "--key", "hush-arg", "{task}"]
      [external_agents.broken]
      command = ["node"]
      [providers.lab]
      base_url = "http://127.0.0.1:1/v1"
      api_key_env = "LAB_KEY"
      [lanes.keyless]
      model = "gpt-5"`,
  });
  symlinkSync(process.execPath, join(user.bin, 'claude'));
  return user;
}

test('doctor --json says what can run and how to mend the rest, and prints no key', async () => {
  const { stdout, exitCode } = await userWithFaults().run(folderWith(), ['doctor', '--json']);

  const found = JSON.parse(stdout);
  const agents = (list: { key: string }[]): object => Object.fromEntries(list.map((agent) => [agent.key, agent]));
  expect(agents(found.profiles)).toMatchObject({
    claude: { available: true, spec: 'ext:claude' },
    mine: { available: true },
    broken: { available: false, problem: expect.stringContaining('has no {task}') },
  });
  expect(agents(found.external_agents)).toMatchObject({
    claude: { available: false, install_hint: 'npm i -g @agentclientprotocol/claude-agent-acp' },
    gemini: { install_hint: 'npm i -g @google/gemini-cli', notes: expect.stringContaining('experimental') },
  });
  expect(found).toMatchObject({ has_any_key: true, configured_providers: ['zai', 'lab'], git: { available: true } });
  expect(found.lanes).toMatchObject([{ available: false, problem: expect.stringContaining('OPENAI_API_KEY') }]);
  expect(stdout).not.toContain('hush');
  expect(exitCode).toBe(0);
});

test('doctor ends with a race that would start, and says what a missing sandbox means', async () => {
  const user = userWithFaults();
  const PATH = folderWith();
  for (const name of ['node', 'claude', 'sh']) symlinkSync(join(user.bin, name), join(PATH, name));

  const { stdout } = await user.run(folderWith(), ['doctor'], { env: { PATH } });

  expect(stdout).toContain('git is not installed');
  expect(stdout).toContain('a turn with --write-region gets no command tools');
  expect(stdout).toMatch(/chimera race --models 'ext:claude,ext:mine'$/);
});

test('a misspelt key stops doctor with its line and the likely one, and no stack', async () => {
  const { stderr, exitCode } = await newUser({ config: '[race]\nchekc = "x"' }).run(folderWith(), ['doctor']);

  expect(stderr).toMatch(/^error: .*line 2: unknown key "chekc" in \[race\]\n {2}did you mean "check"\?\n[^\n]*$/);
  expect(exitCode).toBe(2);
});
