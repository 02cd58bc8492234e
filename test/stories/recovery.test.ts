// The user goes on working in mid-landing, or between a kill and the next command.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { survivors } from '../../scripts/chaos/leftovers.ts';
import { runInSteps, type Step } from '../../scripts/chaos/stepped-run.ts';
import { writes } from '../kit/agents.ts';
import { contentsOf, read, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const FILES = { a: 'old', b: 'old', c: 'old' };
const textsIn = (repo: string): string[] => Object.keys(contentsOf(repo)).map((path) => read(repo, path));

const isSecondRename = ({ call, path }: Step): boolean =>
  call === 'renameSync' && /^\.chimera-.*-1$/.test(basename(path));

async function raceThatChangesAll(): Promise<Story> {
  const story = storyWith({ agent: writes({ a: 'new', b: 'new', c: 'new' }) }, { repo: repoWith(FILES) });
  await story.chimera('code', '--models', 'ext:agent', 'go');
  return story;
}

test('a landing that fails half done is rolled back, and one that meets a late save is refused', async () => {
  const { user, repo } = await raceThatChangesAll();
  const landWhile = (meddle: (step: Step) => void) => runInSteps(user, repo, ['land', 'last'], meddle);

  const failed = await landWhile((step) => isSecondRename(step) && rmSync(step.path, { force: true }));
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('your files are as they were') });
  expect(textsIn(repo)).toEqual(['old', 'old', 'old']);

  const whileDrafting = await landWhile(({ call }) => call === 'copyFile' && writeFiles(repo, { b: 'mine' }));
  expect(whileDrafting).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('conflict in b') });
  expect(textsIn(repo)).toEqual(['old', 'mine', 'old']);
});

test('a landing that was killed half done is completed around a file that the user has saved since', async () => {
  const { chimera, user, repo } = await raceThatChangesAll();
  await runInSteps(user, repo, ['land', 'last'], (step, running) => isSecondRename(step) && running.kill('SIGKILL'));
  expect([read(repo, 'a'), read(repo, 'b')]).toEqual(['new', 'old']);
  writeFiles(repo, { b: 'mine' });

  expect((await chimera('cohorts')).stderr).toMatch(/has now been completed, but for what you have changed since: b/);

  expect(textsIn(repo)).toEqual(['new', 'mine', 'new']);
});

test("a killed turn in the user's own folder is undone, and what the user wrote after the kill stays", async () => {
  const { chimera, user, repo } = storyWith(
    { agent: [{ shell: 'echo agent > a; rm c; touch d' }, { hang: true }] },
    { repo: repoWith(FILES) },
  );
  const running = chimera('code', '--models', 'ext:agent', '--isolation', 'inplace', 'go');
  await expect.poll(() => existsSync(join(repo, 'd'))).toBe(true);
  running.kill('SIGKILL');
  await running;
  expect(await survivors(user.home, [])).toEqual([]);
  // File times are only as fine as the kernel's tick.
  await setTimeout(50);
  writeFiles(repo, { b: 'mine' });

  expect((await chimera('undo')).stderr).toContain('was interrupted after changing 3 files');

  expect(textsIn(repo)).toEqual(['old', 'mine', 'old']);
});

test("a fork that is killed once a lane's files are replaced takes back nothing that was landed from that lane", async () => {
  const { chimera, user, repo } = storyWith(
    { one: writes({ a: 'one' }), two: writes({ b: 'two' }) },
    { repo: repoWith(FILES) },
  );
  const { dir } = JSON.parse((await chimera('code', '--models', 'ext:one,ext:two', '--json', 'go')).stdout);
  await chimera('land', 'last', 'B');
  const eventsOfB = (type: string): number => read(dir, 'lane-B.events.jsonl').split(`"type":"${type}"`).length - 1;
  const snapshots = eventsOfB('snapshot');

  const fork = ['code', '--resume', 'last', '--fork', 'A', 'more'];
  await runInSteps(user, repo, fork, (_, running) => eventsOfB('snapshot') > snapshots && running.kill('SIGKILL'));
  await chimera('land', 'last', 'B');

  expect(textsIn(repo)).toEqual(['one', 'two', 'old']);
  expect(eventsOfB('cleared')).toBe(1);
});
