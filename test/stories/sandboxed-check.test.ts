import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { writes } from '../kit/agents.ts';
import { folderWith, writeFiles } from '../kit/files.ts';
import { type ModelServer, startModel } from '../kit/model-server.ts';
import { needs } from '../kit/needs.ts';
import { repoWith } from '../kit/repo.ts';
import { dataOf, serve } from '../kit/server.ts';
import { type Story, storyWith } from '../kit/story.ts';

const WRITES_OUTSIDE = 'echo > "$HOME/outside"\necho checked\n';
const OWN_LOOP = ['code', '--models', 'claude-sonnet-4-5', '-p', 'go'];
const EXTERNAL = ['code', '--models', 'ext:agent', '-p', 'go'];
const LIFTED = '[race]\nsandbox_check = false\n';

let model: ModelServer;
beforeAll(async () => {
  model = await startModel({ '*': [{ write: { path: 'check.sh', content: WRITES_OUTSIDE } }, { say: 'Done.' }] });
});
afterAll(() => model.close());
beforeEach((context) => needs(context, 'bwrap'));

/** Each worker rewrites the check's script so that it writes into the user's home folder. */
function story(config = '', files = {}): Story & { wroteOutside(): boolean } {
  const repo = repoWith({ 'check.sh': 'true\n', '.chimera/config.toml': '[race]\ncheck = "sh check.sh"', ...files });
  const made = storyWith({ agent: writes({ 'check.sh': WRITES_OUTSIDE }) }, { repo, config, env: model.env });
  return { ...made, wroteOutside: () => existsSync(join(made.user.home, 'outside')) };
}

test('beside the own loop, every lane is set up, checked and rechecked in the sandbox', async () => {
  const { report, wroteOutside } = story(`[race]\nsetup = 'echo > ~/outside; echo A=1 > .env && git rev-parse HEAD'`);

  const raced = await report(['code', '--models', 'ext:agent,claude-sonnet-4-5', '-p', 'go']);
  const check = 'test -f .env && git stash list && sh check.sh';
  const rechecked = await report(['verdict', 'last', '--recheck', '--check', check]);

  expect([...raced.lanes, ...rechecked.lanes].map((lane) => lane.check)).toEqual(Array(4).fill('passed'));
  expect(JSON.stringify(raced)).not.toMatch(/no sandbox|may be the cause/);
  expect(wroteOutside()).toBe(false);
});

test.for([
  ['external agents alone', EXTERNAL, '', true, null],
  ['--sandbox required', [...EXTERNAL, '--sandbox', 'required'], '', false, null],
  ['sandbox_check = false', OWN_LOOP, LIFTED, true, 'run its code with no sandbox (sandbox_check = false).'],
  ['--sandbox off', [...OWN_LOOP, '--sandbox', 'off'], '', true, 'run its code with no sandbox.'],
] as const)('with %s, the check and the posture line agree', async ([, args, config, unconfined, note]) => {
  const { report, wroteOutside } = story(config);

  const { lanes } = await report([...args, '--isolation', 'worktree']);

  expect(lanes[0]?.check).toBe('passed');
  expect(/Checks and set-up (.*?\.) /.exec(lanes[0]?.posture ?? '')?.[1] ?? null).toBe(note);
  expect(wroteOutside()).toBe(unconfined);
});

test("a project's config cannot lift it, also for a turn in place", async () => {
  const { chimera, wroteOutside } = story('', { '.chimera/config.toml': `${LIFTED}check = "sh check.sh"` });

  const { stderr } = await chimera(...OWN_LOOP);

  expect(stderr).toContain("race.sandbox_check is ignored in a project's config");
  expect(wroteOutside()).toBe(false);
});

test('with no sandbox the posture line says so, and --sandbox required starts nothing', async () => {
  const { user, report, chimera } = story();
  rmSync(join(user.bin, 'bwrap'));

  const refused = await chimera(...EXTERNAL, '--sandbox', 'required');
  const { lanes } = await report(OWN_LOOP);

  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('a sandbox is required') });
  expect(lanes[0]?.posture).toContain('Checks and set-up run its code with no sandbox.');
});

test('a check or a set-up that the sandbox breaks names it, and is not run again without it', async () => {
  const needsHome = 'touch "$HOME/outside"';
  const { chimera, report, wroteOutside } = story(`[race]\nsetup = '${needsHome}'`);

  const checked = await chimera(...OWN_LOOP, '--check', needsHome);
  const setUp = await report([...OWN_LOOP, '--isolation', 'worktree']);

  expect(`${checked.stdout} ${checked.stderr}`.replace(/\s+/g, ' ')).toMatch(
    /fails on the base too\. The sandbox may be the cause/,
  );
  expect(setUp.lanes[0]?.error).toMatch(/The sandbox may be the cause: `sandbox_check = false`/);
  expect(wroteOutside()).toBe(false);
});

test('a Node suite listens on its PORT in the sandbox, and a red base that a lane fixes draws no hint', async () => {
  const suite = `const { once } = require('node:events');
require('node:test')('serves', async () => {
  const server = require('node:http').createServer((_, reply) => reply.end(require('fs').readFileSync('check.sh')));
  await once(server.listen(process.env.PORT, '127.0.0.1').unref(), 'listening');
  require('node:assert').match(await (await fetch('http://127.0.0.1:' + process.env.PORT)).text(), /checked/);
});`;
  const { report } = story('', { 'serve.test.js': suite });

  const raced = await report([...OWN_LOOP, '--isolation', 'worktree', '--check', 'node --test']);

  expect(raced.winner).toBe('A');
  expect(JSON.stringify(raced)).not.toContain('may be the cause');
});

test("a conversation's turn that runs no commands has its check in the sandbox", async () => {
  const { user, repo, wroteOutside } = story();
  const server = await serve({ ...user, env: { ...user.env, ANTHROPIC_MODEL: 'claude-sonnet-4-5' } }, folderWith());
  const turn = { message: 'go', workspace: repo, posture: { reach: 'workspace' } };
  try {
    expect(dataOf(await server.turn(turn), 'verified')).toMatchObject([{ state: 'passed' }]);
    writeFiles(repo, { 'check.sh': '', '.chimera/config.toml': '[race]\ncheck = "touch $HOME/outside"' });
    expect(JSON.stringify(dataOf(await server.turn(turn), 'verified'))).toContain('The sandbox may be the cause');
  } finally {
    await server.stop();
  }
  expect(wroteOutside()).toBe(false);
});
