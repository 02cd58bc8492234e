// A command changes only the project that the user is in, unless they name a race of another.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Report } from '../../src/lanes/results/report.ts';
import { writes } from '../kit/agents.ts';
import { writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const RACE = ['code', '--models', 'ext:agent', 'go'];

async function raceElsewhere({ user }: Story): Promise<Report> {
  return JSON.parse((await user.run(repoWith({ other: '' }), [...RACE, '--json'])).stdout);
}

test("`last` is this project's newest race, from a folder in it too, and whatever state a newer one is in", async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) }, { repo: repoWith({ 'src/b': '' }) });
  const here = await story.report(RACE);
  const there = await raceElsewhere(story);
  writeFiles(there.dir, { 'manifest.json': '' });

  await story.user.run(join(story.repo, 'src'), ['land', 'last']);

  expect([here, there].map(({ source }) => existsSync(join(source, 'a')))).toEqual([true, false]);
  expect(JSON.parse((await story.chimera('cohorts', '--json')).stdout)).toHaveLength(2);
  expect((await story.chimera('cohorts', 'rm', 'last')).stdout).toBe(`Removed ${here.id}.`);
});

test("in a project with no race, `last` reads another project's and writes nothing; its id lands there", async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) });
  const { id, source } = await raceElsewhere(story);

  for (const command of ['land last', 'cohorts rm last', 'code --resume last more', 'verdict last --recheck']) {
    const refusal = { exitCode: 2, stderr: expect.stringContaining(`${id}, is in ${source}`) };
    expect(await story.chimera(...command.split(' '))).toMatchObject(refusal);
  }
  expect(await story.chimera('diff', 'last', 'A')).toMatchObject({
    stdout: expect.stringContaining('+a'),
    stderr: expect.stringContaining(`another project: ${source}`),
  });

  const { stdout } = await story.chimera('land', id.slice(-4));
  expect(stdout).toMatch(new RegExp(`^Landed lane A in ${source}:.*undo \\w+ --workdir ${source}$`, 's'));
  expect((await story.chimera('undo')).exitCode).toBe(1);
  expect([story.repo, source].map((project) => existsSync(join(project, 'a')))).toEqual([false, true]);
});
