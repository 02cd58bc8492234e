import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { writes } from '../../kit/agents.ts';
import { folderWith, writeFiles } from '../../kit/files.ts';
import type { User } from '../../kit/user.ts';
import { NODE_TEST, RED, RIGHT } from '../../verdict/leap-year.ts';
import { startRace } from './start.ts';

const FILES = { 'a.txt': 'old\n', '.gitignore': 'node_modules\n', 'node_modules/pkg/index.js': 'one\n' };
const LOOKS = [{ shell: 'cat a.txt node_modules/pkg/index.js > seen.txt' }, { say: 'looked' }];

const lanesOf = ({ home }: User): string[] => globSync('.chimera/lanes/*/*/a.txt', { cwd: home, dot: true });

/** A screen on which a task is half typed, and whose two lanes are ready. */
async function typing(): ReturnType<typeof startRace> {
  const started = await startRace({ a: LOOKS, b: LOOKS }, { files: FILES });
  started.screen.type('look');
  await expect.poll(() => lanesOf(started.user)).toHaveLength(2);
  return started;
}

test.for([
  ['nothing', {}, 'old\none'],
  ['a file', { 'a.txt': 'new\n' }, 'new\none'],
  ['a package', { 'node_modules/pkg/index.js': 'two\n' }, 'old\ntwo'],
] as const)(
  'lanes are made while the task is typed, and start from the files at Enter, with %s changed',
  async ([, saved, seen]) => {
    const { screen, repo, user } = await typing();

    writeFiles(repo, saved);
    screen.press('enter');
    await screen.sees('looked', 'idle');

    const { stdout } = await user.run(repo, ['try', 'last', '--json', '--', 'cat', 'seen.txt']);
    expect(JSON.parse(stdout).groups).toContainEqual(expect.objectContaining({ lanes: ['A', 'B'], output: seen }));
  },
);

test.for(['quit', 'killed'])('a screen that is %s before Enter leaves no lane and no copy', async (how) => {
  const { screen, user } = await typing();

  if (how === 'killed') screen.pty.kill('SIGKILL');
  else screen.press('ctrl+u', 'ctrl+d');
  await screen.exited;

  const stored = (): string[] => globSync('**', { cwd: join(user.home, '.chimera'), dot: true });
  await expect.poll(stored).toEqual(['config.toml']);
  expect(readdirSync(join(user.home, '.chimera'))).not.toContain('cohorts');
});

test('the screen offers to stop the others once a lane is proven', async () => {
  const agents = { quick: writes({ 'leap.js': RIGHT }), slow: [{ hang: true as const }] };
  const { screen } = await startRace(agents, { files: RED, args: ['--check', NODE_TEST.check, 'go'] });

  await screen.sees('A passes the tests that fail on the base. /stop-others cancels B');
  screen.submit('/stop-others');

  await screen.sees('Winner: A', 'cancelled');
});

test('the screen shows which check runs and for how long, and skips it', async () => {
  const gate = join(folderWith(), 'gate');
  const check = `until [ -e ${gate} ]; do sleep 0.05; done`;
  const agents = { a: writes({ 'README.md': 'one\n' }), b: writes({ 'README.md': 'two\n' }) };
  const { screen } = await startRace(agents, { args: ['--check', check, 'go'] });

  await screen.sees(/checking the base [1-9]\d*s.*\/skip-checks/);
  screen.submit('/skip-checks');
  await screen.sees('the checks were skipped', 'idle');

  writeFileSync(gate, '');
  screen.submit('/check');
  await screen.sees(/Tie/);
});
