// The check sees each lane's own code, in the project's own environment.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installCommands } from '../../src/profiles/check/install-commands.ts';
import { folderWith, writeFiles } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';
import { ALSO_RIGHT, BUGGY, CENTURY, GREEN, MILLENNIUM, PLAIN, RED, RIGHT, suite } from '../verdict/leap-year.ts';
import { configWith, puts, raceOf, round, worker } from './kit.ts';

const BUILD = 'mkdir -p dist && cp leap.js dist/';

test('each result is built by the set-up, whatever build lies in the project', async () => {
  const tests = suite(PLAIN, CENTURY).replace('./leap.js', './dist/leap.js');
  const repo = repoWith({ '.gitignore': 'dist\n', 'leap.js': BUGGY, 'leap.test.js': tests });
  writeFiles(repo, { 'dist/leap.js': RIGHT });
  const config = configWith(`[race]\nsetup = "${BUILD}"\ncopy = ["dist"]\n`);
  const lanes = { idle: worker(puts('leap.js', `${BUGGY}// later\n`)), right: worker(puts('leap.js', RIGHT)) };
  const race = await raceOf(repo, lanes, { check: 'node --test', config });

  await round(race, 'fix 1900');

  expect(race.report()).toMatchObject({ winner: 'B', lanes: [{ check: 'failed' }, { files: ['leap.js'] }] });
});

test('what the user installs during a race reaches no check, until they ask for a recheck', async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n' });
  writeFiles(repo, { 'node_modules/tool/version': '1' });
  const upgrade = (): void => writeFiles(repo, { 'node_modules/tool/version': '2' });
  const lanes = { early: worker(upgrade, puts('a', '')), late: worker(puts('b', '')) };
  const race = await raceOf(repo, lanes, { check: 'grep -q 1 node_modules/tool/version', laneCap: 1 });

  await round(race, 'go');
  expect(race.state.verdict).toMatchObject({ base: 'passed', lanes: [{ check: 'passed' }, { check: 'passed' }] });

  await round(race, { type: 'recheck' });
  expect(race.state.verdict).toMatchObject({ base: 'failed', lanes: [{ check: 'failed' }, { check: 'failed' }] });
});

test('a package that a lane added is there at a recheck, and the landing says to install it', async () => {
  const source = folderWith({ 'package.json': '{"name":"calendar","version":"1.0.0"}', 'index.js': RIGHT });
  execFileSync('npm', ['pack', '--silent'], { cwd: source });
  const install = `npm install --offline --no-audit ${join(source, 'calendar-1.0.0.tgz')}`;
  const repo = repoWith({ ...RED, '.gitignore': 'node_modules\n', 'package.json': '{}' });
  const steps = [{ write: { path: 'leap.js', content: "module.exports = require('calendar');\n" }, shell: install }];
  const { report, chimera } = storyWith({ adds: steps }, { repo });

  expect((await report(['code', '--models', 'ext:adds', '--check', 'node --test', 'go'])).winner).toBe('A');
  expect((await report(['verdict', 'last', '--recheck'])).winner).toBe('A');
  expect((await chimera('land', 'last')).stdout).toContain('run: npm install');
});

test('a turn that only installs a package is checked again', async () => {
  const repo = repoWith({ '.gitignore': 'node_modules\n' });
  const installs = worker(
    puts('a', ''),
    (job) => job.task === 'install' && puts('node_modules/tool/index.js', '')(job),
  );
  const race = await raceOf(repo, { installs }, { check: 'test -f node_modules/tool/index.js' });

  await round(race, 'go');
  expect(race.report().winner).toBeNull();

  await round(race, 'install');
  expect(race.report().winner).toBe('A');
});

test('lanes that have ended are crossed while another still works, and only once', async () => {
  const doing: string[] = [];
  let resolve = (): void => {};
  const crossed = new Promise<void>((done) => {
    resolve = done;
  });
  const right = worker(puts('leap.js', RIGHT), puts('leap.test.js', suite(PLAIN, MILLENNIUM)));
  const lanes = { right, alike: worker(puts('leap.js', ALSO_RIGHT)), slow: worker(() => crossed) };
  const race = await raceOf(repoWith(GREEN), lanes, { check: 'node --test' });
  race.listen(({ type, data }) => {
    if (type !== 'check_progress') return;
    if (data.done < data.total) doing.push(data.doing);
    if (data.doing === "B against A's tests") resolve();
  });

  await round(race, 'go');

  expect(race.report()).toMatchObject({ verdict: 'tie', lanes: [{}, { why: "passes the check and A's tests" }, {}] });
  expect(doing.filter((each) => each === "B against A's tests")).toHaveLength(1);
});

test('each changed manifest is installed by the manager whose lock file covers it', () => {
  const files = [
    'pnpm-lock.yaml',
    'apps/web/package.json',
    'my api/pyproject.toml',
    'my api/uv.lock',
    'go.sum',
    'a.js',
  ];
  const root = folderWith(Object.fromEntries(files.map((path) => [path, ''])));

  expect(installCommands(root, [...files, 'removed/Gemfile'])).toEqual([
    'pnpm install',
    "(cd './my api' && uv sync)",
    'go mod download',
  ]);
});
