import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import type { RaceOptions } from '../../src/lanes/race/options.ts';
import { type Agent, agentsConfig, type StandIn, type Step, standIn } from '../kit/agents.ts';
import { folderWith, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { configWith, raceOf, round } from './kit.ts';

function raceWith(agent: StandIn, repo = repoWith(), options: RaceOptions = {}): Promise<RaceClient> {
  return raceOf(repo, {}, { config: configWith(agentsConfig({ agent })), models: 'ext:agent', ...options });
}

const acp = (steps: Step[], more: Agent = {}): StandIn => standIn({ protocol: 'acp', steps, ...more });

test("the agents' ignored files come along, and stay out of the result even when they are no longer ignored", async () => {
  const repo = repoWith({
    '.gitignore': '*.local.*\n.gemini\nworktrees\n.env\n',
    '.claude/settings.json': '{}',
    'lib/a.js': '',
  });
  const along = ['CLAUDE.local.md', 'lib/CLAUDE.local.md', '.claude/settings.local.json', '.gemini/commands/a.toml'];
  const behind = ['.claude/worktrees/old/a.js', '.gemini/tmp/log', '.env'];
  writeFiles(repo, Object.fromEntries([...along, ...behind].map((path) => [path, 'mine'])));
  const race = await raceWith(standIn([{ shell: 'echo more >> CLAUDE.local.md; rm .gitignore' }]), repo);

  await round(race, 'go');

  expect([...along, ...behind].filter((path) => existsSync(join(race.workdirOf('A'), path)))).toEqual(along);
  expect(race.report().lanes[0]?.files).toEqual(['.gitignore']);
});

describe("a project's command as the task", () => {
  test.each([
    [
      '.claude/commands/fix.md',
      '\uFEFF---\r\ndescription: x\r\n---\r\nFix $ARGUMENTS, first $0.\r\n',
      'Fix "a $&" b, first a $&.',
    ],
    ['.opencode/commands/fix.md', 'Fix $2', 'Fix b'],
    ['.gemini/commands/fix.toml', 'prompt = "Fix {{args}}"', 'Fix "a $&" b'],
    [
      '.agents/skills/fix/SKILL.md',
      '---\nname: fix\n---\nMend it.',
      `Mend it.\n\nThis skill's files are in .agents/skills/fix.\n\n"a $&" b`,
    ],
    [
      '.claude/commands/fix.md',
      'See !`git log`',
      '/fix "a $&" b\n\nThat is the command in .claude/commands/fix.md. Read it, and do what it says.',
    ],
  ])('%s reaches an agent that cannot expand it, and the race says so', async (file, text, prompt) => {
    const agent = standIn([]);
    const race = await raceWith(agent, repoWith({ [file]: text }));

    await round(race, '/fix "a $&" b');

    expect(agent.heard('task')[0]?.data).toBe(prompt);
    expect(race.report().task).toBe('/fix "a $&" b');
    expect(race.report().warnings).toEqual([expect.stringMatching(/^lane A \(ext:agent\) cannot expand \/fix/)]);
  });

  test('the text of a link to another kind of file is not sent', async () => {
    const [agent, repo] = [standIn([]), repoWith({ '.claude/commands/other.md': '' })];
    symlinkSync(join(folderWith({ id_rsa: 'a private key' }), 'id_rsa'), join(repo, '.claude/commands/fix.md'));
    const race = await raceWith(agent, repo);

    await round(race, '/fix');

    expect(agent.heard('task')[0]?.data).toMatch(/^\/fix\n\nThat is the command in/);
    expect(race.report().warnings).toContainEqual(expect.stringContaining('it is a link to another kind of file'));
  });
});

describe('an ACP agent', () => {
  const configOptions = [
    { id: 'm', category: 'model', currentValue: 'small', options: [{ value: 'small' }, { value: 'a/big:7b' }] },
    { id: 'e', category: 'thought_level', currentValue: 'low', options: [{ value: 'low' }, { value: 'high' }] },
  ];

  test('is given the model, and the nearest effort that it has; an image that it cannot see is named', async () => {
    const agent = acp([{ say: 'ok' }], { configOptions });
    const race = await raceWith(agent, repoWith(), { models: 'ext:agent/a/big:7b', effort: 'max' });

    await round(race, { type: 'send', text: 'go', attachments: [{ name: 'a.png', data: btoa('\x89PNG') }] });

    expect(agent.heard('session/set_config_option').map(({ data }) => data.value)).toEqual(['a/big:7b', 'high']);
    expect(race.report().lanes[0]).toMatchObject({
      reported_model: 'a/big:7b',
      notes: expect.arrayContaining([
        expect.stringContaining('so it uses "high"'),
        expect.stringContaining('cannot see images'),
      ]),
    });
  });

  test('does not start on a model that it lacks', async () => {
    const agent = acp([], { configOptions });
    const race = await raceWith(agent, repoWith(), { models: 'ext:agent/smal' });

    await round(race, 'go');

    expect(race.report().lanes[0]?.error).toMatch(/refused the model "smal".*known models: small, a\/big:7b/s);
    expect(agent.heard('task')).toEqual([]);
  });

  test('that asks through a form is stopped before it guesses', async () => {
    const requestedSchema = {
      properties: { question_0: { title: 'Zero', oneOf: [{ const: 'Yes' }] }, question_0_custom: { title: 'Other' } },
    };
    const asks = {
      request: { method: 'elicitation/create', params: { mode: 'form', message: 'Throw?', requestedSchema } },
    };
    const race = await raceWith(acp([asks, { waitFor: 'never', write: { path: 'guess', content: '' } }]));

    await round(race, 'go');

    expect(race.report()).toMatchObject({
      state: 'waiting',
      lanes: [{ reason: 'completed', question: 'Throw?\n- Yes', files: [] }],
    });
  });

  test("whose turn has no text, no call and no change has met a fault of its provider's", async () => {
    const race = await raceWith(acp([]));

    await round(race, 'go');

    expect(race.report().lanes[0]).toMatchObject({
      reason: 'error',
      fault: 'provider',
      error: expect.stringContaining('usage limit'),
    });
  });

  test('that changes a file in silence has finished', async () => {
    const agent = acp([{ waitFor: 'made.txt' }]);
    const race = await raceWith(agent);

    await race.send({ type: 'send', text: 'go' });
    await expect.poll(() => agent.heard('task')).toHaveLength(1);
    writeFiles(race.workdirOf('A'), { 'made.txt': 'x' });
    await race.idle();

    expect(race.report().lanes[0]).toMatchObject({ reason: 'completed', fault: null, files: ['made.txt'] });
  });

  test('has its denied and failed calls on the receipt', async () => {
    const call = (title: string, more: object): Step => ({
      announce: { sessionUpdate: 'tool_call', toolCallId: title, kind: 'execute', title, ...more },
    });
    const race = await raceWith(
      acp([
        call('rm', { status: 'failed', _meta: { claudeCode: { nonExecutionKind: 'permission-rule' } } }),
        call('ls', { status: 'completed', rawOutput: { metadata: { exit: 2 } } }),
        call('true', { status: 'completed', rawOutput: { metadata: { exit: 0 } } }),
      ]),
    );

    await round(race, 'go');

    expect(race.report().lanes[0]?.receipt).toMatchObject({
      denied_calls: ['execute: rm'],
      failed_calls: ['execute: ls'],
    });
  });
});
