// What a race does with work that it cannot read, cannot hold, or may not delete.
import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runInSteps } from '../../scripts/chaos/stepped-run.ts';
import type { Report } from '../../src/lanes/results/report.ts';
import { writes } from '../kit/agents.ts';
import { contentsOf, folderWith, read, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { runUnprivileged } from '../kit/ordinary-user.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const RACE = ['code', '--models', 'ext:agent', 'go'];
const runs = (shell: string) => [{ shell }, { say: 'done' }];
const folderOf = async (story: Story, id: string, lane = 'A') => (await story.chimera('path', id, lane)).stdout;

function projectHome({ user }: Story): string {
  const projects = join(user.home, '.chimera/projects');
  return join(projects, readdirSync(projects)[0] ?? '');
}

test('what cannot be read is named, is not landed as a deletion, and stays in its folder', async (context) => {
  if (process.getuid?.() === 0) needs(context, 'setpriv');
  const files = { 'closed/a': 'a', 'listed/b': 'b', c: 'c', gone: 'x' };
  const shell = 'echo more >> c; mkdir new; echo n > new/n; rm gone; chmod 000 closed c new; chmod 400 listed';
  const story = storyWith({ agent: runs(shell) }, { repo: repoWith(files) });

  const report: Report = JSON.parse(String((await runUnprivileged(story, ...RACE, '--json')).stdout));
  await runUnprivileged(story, 'land', 'last');

  expect(report.lanes[0]?.files).toEqual(['gone']);
  expect(report.warnings).toEqual([expect.stringContaining('lane A: cannot read c, closed, listed/b, new,')]);
  expect(Object.keys(contentsOf(story.repo))).toEqual(['c', 'closed/a', 'listed/b']);
  expect(existsSync(join(story.user.home, '.chimera/lanes', report.id, 'A'))).toBe(true);
  expect((await runUnprivileged(story, 'cohorts', 'rm', 'last')).exitCode).toBe(0);
});

test('a lane over the limit says so, and the race goes on to its verdict', async () => {
  const sparse = `node -e "for (const n of '123') { fs.writeFileSync('data/' + n, ''); fs.truncateSync('data/' + n, 2e8) }"`;
  const story = storyWith({
    small: writes({ fix: 'x', 'env/pyvenv.cfg': '', 'node_modules/a/node_modules/b.js': '' }),
    big: runs(`echo x > note; mkdir data; ${sparse}`),
  });

  const report = await story.report(['code', '--models', 'ext:small,ext:big', '--check', 'test -e fix', 'go']);

  expect(report.lanes.map(({ check }) => check)).toEqual(['passed', 'failed']);
  expect(report.lanes[0]?.notes.at(-1)).toMatch(/installed packages.*: env, node_modules$/);
  expect(report.lanes[1]?.notes.at(-1)).toMatch(/256 MiB.* leaves out data\./);
  expect(report.lanes[1]?.files).toEqual(['note']);
  expect(readdirSync(join(await folderOf(story, 'last', 'B'), 'data'))).toHaveLength(3);
});

test("every write to the user's files is named, a check's and an ignored file's too", async () => {
  const repo = repoWith({ 'data.db': 'mine', '.gitignore': '.env\nnode_modules\n*.log\n' });
  writeFiles(repo, { '.env': 'mine', 'node_modules/dep/index.js': '', 'same.log': '' });
  const story = storyWith({ agent: runs(`echo y > y; cd ${repo}; echo x > .env; rm -r node_modules/dep`) }, { repo });

  const { warnings } = await story.report([...RACE, '--check', `test ! -e y || echo t > ${repo}/data.db`]);

  const named = 'data.db, .env, node_modules/dep, node_modules/dep/index.js.';
  expect(warnings).toContainEqual(expect.stringContaining(`changed during the race: ${named}`));
});

test('retention keeps each edit by hand until it has been landed', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) }, { repo: repoWith({ '.gitignore': '*.private' }) });
  const raceAndEdit = async (file: string, ...first: string[]): Promise<string> => {
    const { id } = await story.report(RACE);
    if (first.length > 0) await story.chimera(...first);
    writeFiles(await folderOf(story, id), { [file]: 'mine' });
    return id;
  };
  const beforeTurn = await raceAndEdit('one');
  await story.chimera('code', '--resume', 'last', 'more');
  const ignored = await raceAndEdit('notes.private');
  const afterLanding = await raceAndEdit('two', 'land', 'last');
  const onAnotherBranch = await raceAndEdit('idea', 'land', 'last');
  const folder = await folderOf(story, onAnotherBranch);
  git(folder, 'switch', '-qc', 'idea');
  git(folder, 'add', 'idea');
  git(folder, 'commit', '-qm', 'idea');
  git(folder, 'switch', '-q', 'main');
  commit(await folderOf(story, await raceAndEdit('three')), {});
  await story.chimera('land', 'last');

  const config = '.chimera/config.toml';
  writeFiles(story.user.home, { [config]: `${read(story.user.home, config)}[storage.cohorts]\nretain = 1\n` });
  const newest = await story.report(RACE);

  const kept = readdirSync(join(story.user.home, '.chimera/cohorts'));
  expect(kept.sort()).toEqual([beforeTurn, ignored, afterLanding, onAnotherBranch, newest.id].sort());
});

test("an open folder stays the user's when the race follows its project to a new place", async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) }, { repo: repoWith({ '.gitignore': '*.private' }) });
  await story.report(RACE);
  const folder = await folderOf(story, 'last');
  writeFiles(folder, { before: 'mine', 'notes.private': 'mine' });
  const moved = join(folderWith(), 'moved');
  renameSync(story.repo, moved);
  await story.user.run(moved, ['land', 'last']);

  writeFiles(folder, { after: 'mine' });
  await story.user.run(moved, ['code', '--resume', 'last', 'more']);
  await story.user.run(moved, ['land', 'last']);

  expect(Object.keys(contentsOf(moved))).toEqual(['.gitignore', 'a', 'after', 'before']);
  expect(read(folder, 'notes.private')).toBe('mine');
});

test('an open folder whose record is lost is neither made again nor retired, until the user moves it away', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) }, { config: '[storage.cohorts]\nretain = 1' });
  const { id } = await story.report(RACE);
  const folder = await folderOf(story, id);
  writeFiles(folder, { mine: 'mine' });
  rmSync(`${folder}.state`, { recursive: true });

  expect((await story.chimera('path', id, 'A')).stderr).toContain('move the folder away');
  await story.report(RACE);

  expect(read(folder, 'mine')).toBe('mine');
  renameSync(folder, join(folderWith(), 'kept'));
  expect(read(await folderOf(story, id), 'a')).toBe('a');
});

test('a fork that is killed in an open folder is finished, and keeps what the user wrote there since', async () => {
  const story = storyWith({ one: writes({ a: 'one', both: 'one' }), two: writes({ b: 'two', both: 'two' }) });
  const { id, dir } = await story.report(['code', '--models', 'ext:one,ext:two', 'go']);
  const folder = await folderOf(story, id, 'B');
  const snapshots = (): number => read(dir, 'lane-B.events.jsonl').split('"type":"snapshot"').length;
  const before = snapshots();

  const fork = ['code', '--resume', 'last', '--fork', 'A', 'more'];
  await runInSteps(story.user, story.repo, fork, (_, running) => snapshots() > before && running.kill('SIGKILL'));
  writeFiles(folder, { mine: 'mine', both: 'mine' });
  await folderOf(story, id, 'B');
  await story.chimera('land', id, 'B');

  expect(contentsOf(folder)).toEqual(contentsOf(story.repo));
  expect(contentsOf(folder)).toEqual({ 'README.md': '644 hello\n', a: '644 one', both: '644 mine', mine: '644 mine' });
});

const DAMAGE: Record<string, (home: string) => void> = {
  'is removed': (home) => rmSync(join(home, 'store.git'), { recursive: true }),
  'is left with empty files by a power cut': (home) => {
    for (const path of Object.keys(contentsOf(home)).filter((each) => !each.startsWith('spares'))) {
      chmodSync(join(home, path), 0o600);
      truncateSync(join(home, path));
    }
  },
};

test.for(Object.keys(DAMAGE))('a race lands and the next one runs when the store %s', async (damage) => {
  const story = storyWith({ agent: writes({ a: 'a\n' }) });
  writeFiles(story.repo, { draft: 'not committed' });
  await story.report(RACE);

  DAMAGE[damage]?.(projectHome(story));

  expect(await story.chimera('land', 'last')).toMatchObject({ exitCode: 0 });
  expect(read(story.repo, 'a')).toBe('a\n');
  expect((await story.report([...RACE, '--check', 'test -s draft'])).lanes[0]?.reason).toBe('completed');
});

test('a result that cannot be made again blocks only its own landing, which names the way out', async () => {
  const story = storyWith({ agent: writes({ a: 'a\n' }) });
  writeFiles(story.repo, { draft: 'not committed' });
  const { id } = await story.report(RACE);
  await folderOf(story, id);
  rmSync(projectHome(story), { recursive: true });
  writeFiles(story.repo, { draft: 'changed since' });

  expect((await story.report(['cohorts', 'show', id])).warnings).toEqual([expect.stringContaining('cannot be saved')]);
  expect((await story.chimera('land', id)).stderr).toContain('git apply');
  expect((await story.report(RACE)).lanes[0]?.files).toEqual(['a']);
});

test('lanes can be on another file system', async (context) => {
  if (!existsSync('/dev/shm')) context.skip('needs /dev/shm');
  const elsewhere = mkdtempSync('/dev/shm/lanes-');
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  const story = storyWith({ agent: writes({ a: 'a' }) }, { repo: folderWith({ b: 'b' }) });
  symlinkSync(elsewhere, join(story.user.home, '.chimera/lanes'));

  for (const _ of ['first', 'with a spare folder']) {
    const report = await story.report([...RACE, '--check', 'test -e a']);
    expect(report).toMatchObject({ warnings: [], lanes: [{ files: ['a'], check: 'passed' }] });
  }
});

test('an export names the files that git keeps encrypted', async () => {
  const repo = repoWith({ '.gitattributes': '*.key filter=git-crypt\n', 'prod.key': 'plain', a: '' });
  const story = storyWith({ agent: writes({ 'new.key': 'x' }) }, { repo });
  await story.report(RACE);

  const { stderr } = await story.chimera('cohorts', 'export', 'last', join(folderWith(), 'race.zip'));

  expect(stderr).toMatch(/encrypted or filtered \(git-crypt\).*: new\.key, prod\.key$/);
});
