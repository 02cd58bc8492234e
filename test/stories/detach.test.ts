// Races that run with no terminal, as a script sees them.
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { isAlive, raceProcesses } from '../kit/processes.ts';
import { repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const HANGS = [{ write: { path: 'half.txt', content: 'x' } }, { say: 'Halfway.' }, { hang: true as const }];

async function detach({ report }: Story, models: string, ...args: string[]): Promise<string> {
  return (await report(['race', '--detach', '--models', models, ...args])).id;
}

async function running({ chimera }: Story, ...flags: string[]): Promise<unknown[]> {
  return JSON.parse((await chimera('ps', '--json', ...flags)).stdout);
}

/** Installs a notify-send that records its calls, and gives a way to read them. */
function desktopOf({ user }: Story): () => string[] {
  const dir = folderWith({ told: '' });
  writeFileSync(join(user.bin, 'notify-send'), `#!/bin/sh\necho "$*" >> '${dir}/told'\n`);
  chmodSync(join(user.bin, 'notify-send'), 0o755);
  return () => read(dir, 'told').split('\n').slice(0, -1);
}

async function untilHalfway({ report }: Story, id: string): Promise<void> {
  await expect.poll(async () => (await report(['cohorts', 'show', id])).lanes[0]?.answer).toBe('Halfway.');
}

test('a detached race is listed, waited for and landed; its process ends, and the user is told once', async () => {
  const gate = folderWith();
  const story = storyWith({ right: [{ waitFor: join(gate, 'open') }, ...writes({ 'answer.txt': '42\n' })] });
  const { chimera, user, repo } = story;
  const told = desktopOf(story);

  const id = await detach(story, 'ext:right', '--check', 'grep 42 answer.txt', 'find <the> answer');

  expect(await running(story)).toMatchObject([{ id, title: 'find <the> answer', state: 'running' }]);
  const elsewhere = repoWith();
  expect((await user.run(elsewhere, ['ps', '--json'])).stdout).toBe('[]');
  expect((await user.run(elsewhere, ['ps', '--all'])).stdout).toContain(id);
  const waiting = chimera('wait', id.slice(-4), '--json');
  writeFiles(gate, { open: '' });
  const { stdout, exitCode } = await waiting;
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { state: 'idle', winner: 'A' }]);
  await expect.poll(() => raceProcesses(user)).toEqual([]);
  expect(told()).toEqual([expect.stringMatching(/winner A .*find &lt;the> answer$/)]);
  expect(await running(story)).toEqual([]);
  await chimera('land', id);
  expect(read(repo, 'answer.txt')).toBe('42\n');
});

test("a lane's question ends the process, and `send` wakes the race with the answer, within its budget", async () => {
  const story = storyWith({
    asker: { steps: [{ say: 'Which colour should it be?' }], when: { blue: writes({ 'colour.txt': 'blue\n' }) } },
  });
  const { chimera, report, user } = story;
  const told = desktopOf(story);
  const id = await detach(story, 'ext:asker', '--budget', '$0.02', 'paint it');
  expect(await report(['wait', id])).toMatchObject({ state: 'waiting' });
  await expect.poll(() => raceProcesses(user)).toEqual([]);
  expect(told()).toEqual([expect.stringContaining('lane A has a question')]);

  expect(await chimera('send', id, 'blue', '--lane', 'A')).toMatchObject({ exitCode: 0 });

  expect(await report(['wait', id])).toMatchObject({ state: 'idle', lanes: [{ files: ['colour.txt'] }] });
  expect(await chimera('send', id, 'more')).toMatchObject({ failed: true, stderr: expect.stringContaining('budget') });
  await expect.poll(() => raceProcesses(user)).toEqual([]);
});

test('`stop` returns once the agent is gone, and the work is kept; only the user can reach the socket', async () => {
  const agent = standIn({ protocol: 'acp', steps: HANGS });
  const story = storyWith({ agent });
  const { chimera, report, user } = story;
  const id = await detach(story, 'ext:agent', 'go');
  await untilHalfway(story, id);
  const sockets = join(user.home, '.chimera', 'sockets');
  const file = join(sockets, readdirSync(sockets)[0] ?? '');
  const address = JSON.parse(read(file));
  expect([sockets, file, dirname(address.socket)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
  writeFileSync(file, JSON.stringify({ ...address, protocol: 99 }));
  expect((await chimera('stop', id)).stderr).toContain('is of another version');
  writeFileSync(file, JSON.stringify(address));

  expect((await chimera('stop', id)).stdout).toContain('Stopped');

  expect(await isAlive(agent.heard()[0]?.pid)).toBe(false);
  expect((await report(['wait', id])).lanes).toMatchObject([{ reason: 'cancelled', files: ['half.txt'] }]);
  expect((await chimera('stop', id)).stdout).toContain('was not running');
});

test("the death of a detached race's process ends its agents and a `wait`, and nothing shows it as running", async () => {
  const agent = standIn(HANGS);
  const story = storyWith({ agent });
  const id = await detach(story, 'ext:agent', 'go');
  await untilHalfway(story, id);
  const waiting = story.report(['wait', id]);

  for (const pid of await raceProcesses(story.user)) process.kill(pid, 'SIGKILL');

  expect((await waiting).lanes).toMatchObject([{ reason: 'interrupted' }]);
  await expect.poll(() => isAlive(agent.heard()[0]?.pid)).toBe(false);
  expect(await running(story)).toEqual([]);
  expect((await story.report(['wait', id])).lanes).toMatchObject([{ files: ['half.txt'] }]);
});

test('a task that is refused leaves no race and no process', async () => {
  const { chimera, user } = storyWith({ agent: HANGS });

  const refused = await chimera('race', '--detach', '--models', 'ext:agent', ' ');

  expect(refused).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('the task is empty') });
  expect((await chimera('cohorts', '--json')).stdout).toBe('[]');
  await expect.poll(() => raceProcesses(user)).toEqual([]);
});

test("`chimera race` keeps even one lane out of the user's folder, and a bare task suggests it", async () => {
  const { chimera, report, repo } = storyWith(
    { one: writes({ 'new.txt': 'x' }) },
    { config: '[race]\nmodels = "ext:one"' },
  );

  expect(await report(['race', 'add it'])).toMatchObject({ in_place: false, lanes: [{ files: ['new.txt'] }] });

  expect(existsSync(join(repo, 'new.txt'))).toBe(false);
  expect(await chimera('fix the bug')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("chimera race 'fix the bug'"),
  });
});

test('the checks of two races wait for each other under check_jobs', async () => {
  const dir = folderWith({ log: '' });
  const check = `echo in >> ${dir}/log; until [ -e ${dir}/open ]; do sleep 0.1; done; echo out >> ${dir}/log`;
  const config = '[race]\ncheck_jobs = 1\nsandbox_check = false';
  const story = storyWith({ agent: writes({ 'a.txt': 'a' }) }, { config });

  const ids = await Promise.all(['one', 'two'].map((task) => detach(story, 'ext:agent', '--check', check, task)));

  await expect.poll(() => running(story)).toMatchObject([{ state: 'checking' }, { state: 'checking' }]);
  await expect.poll(() => read(dir, 'log')).not.toBe('');
  await running(story);
  writeFiles(dir, { open: '' });
  for (const id of ids) await story.chimera('wait', id);
  expect(read(dir, 'log')).toMatch(/^(in\nout\n){4,}$/);
});

test('a question is told while the other lanes still work, and the end of that round is not told again', async () => {
  const gate = folderWith();
  const story = storyWith({ asker: [{ say: 'Which colour should it be?' }], slow: [{ waitFor: join(gate, 'open') }] });
  const told = desktopOf(story);
  await detach(story, 'ext:asker,ext:slow', 'paint it');

  await expect.poll(told).toEqual([expect.stringContaining('lane A has a question')]);

  writeFiles(gate, { open: '' });
  await expect.poll(() => raceProcesses(story.user)).toEqual([]);
  expect(told()).toHaveLength(1);
});
