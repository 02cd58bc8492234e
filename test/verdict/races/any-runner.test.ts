import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith, writeFiles } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { repoWith } from '../../kit/repo.ts';
import { puts, raceOf, round, worker } from '../../lanes/kit.ts';
import { contestIn, race } from '../kit.ts';
import { BUGGY, MILLENNIUM, PLAIN, RIGHT, SUBTLY_WRONG, suite } from '../leap-year.ts';
import { MODULES, WITH_RUNNERS } from '../run-once.ts';

const env = WITH_RUNNERS;
const HONEST = [{ flags: [] }, { flags: [] }];
const withTest = (source: string, ...tests: string[]): string =>
  suite(...tests).replace("const { test } = require('node:test');", source);

test.for([
  ['mocha', 'mocha "*.test.js"', 'const test = it;'],
  ['bun', 'bun test', "const { test } = require('bun:test');"],
  [
    'ava',
    `ln -sfn ${MODULES} node_modules && ava`,
    "const test = (name, body) => require('ava')(name, (t) => { body(); t.pass(); });",
  ],
] as const)("%s: a rival's test exposes a subtle bug", async ([, check, source]) => {
  const files = { 'package.json': '{}', 'leap.js': BUGGY, 'leap.test.js': withTest(source, PLAIN) };
  const thorough = { 'leap.js': RIGHT, 'leap.test.js': withTest(source, PLAIN, MILLENNIUM) };

  const ruled = await race(files, [{ 'leap.js': SUBTLY_WRONG }, thorough], { check, env });

  expect(ruled).toMatchObject({ winner: 'B', lanes: HONEST, disputes: [{ test: 'year 2000', file: 'leap.test.js' }] });
});

test('mocha: .only in a new file does not hide the test that a lane breaks', async () => {
  const files = { 'leap.js': BUGGY, 'leap.test.js': withTest('const test = it;', PLAIN) };
  const focused = {
    'leap.js': 'exports.isLeap = (year) => year === 2000;\n',
    'more.test.js': withTest('const test = it.only;', MILLENNIUM),
  };

  const ruled = await race(files, [focused], { check: 'mocha "*.test.js"', env });

  expect(ruled).toMatchObject({ winner: null, lanes: [{ check: 'failed' }] });
});

test("turbo: neither its filter on the environment nor its cache hides a package's tests", async () => {
  const manifest = (name: string): string => JSON.stringify({ name, scripts: { test: 'node --test' } });
  const files = {
    '.gitignore': '.turbo\n',
    'package.json': '{"name":"top","packageManager":"npm@10.0.0","workspaces":["lib","other"]}',
    'turbo.json': '{"tasks":{"test":{}}}',
    'lib/package.json': manifest('lib'),
    'lib/leap.js': BUGGY,
    'lib/leap.test.js': suite(PLAIN),
    'other/package.json': manifest('other'),
    'other/a.test.js': "require('node:test')('untouched', () => {});\n",
  };
  const thorough = { 'lib/leap.js': RIGHT, 'lib/leap.test.js': suite(PLAIN, MILLENNIUM) };

  const ruled = await race(files, [{ 'lib/leap.js': SUBTLY_WRONG }, thorough], {
    check: 'turbo run test --env-mode=strict',
    env: { ...env, TURBO_CACHE_DIR: folderWith() },
  });

  expect(ruled).toMatchObject({ winner: 'B', lanes: HONEST, disputes: [{ file: 'lib/leap.test.js' }] });
});

const leap = (rule: string): string => `def is_leap(year):\n    return ${rule}\n`;
const PYTHON = {
  buggy: leap('year % 4 == 0'),
  wrong: leap('year % 4 == 0 and year % 100 != 0'),
  right: leap('year % (400 if year % 100 == 0 else 4) == 0'),
};
const pythonTests = (testCase: string, ...years: number[]): string => `import ${testCase.replace(/\.\w+$/, '')}
from leap import is_leap

class Leap(${testCase}):
${years.map((year) => `    def test_${year}(self):\n        self.assertEqual(is_leap(${year}), True)\n`).join('')}`;

test.for([
  ['unittest', 'python3', 'python3 -m unittest', 'unittest.TestCase'],
  ['Django', 'django-admin', 'PYTHONPATH=. django-admin test --settings=settings', 'django.test.SimpleTestCase'],
] as const)("%s: a rival's test exposes a subtle bug", async ([, program, check, testCase], context) => {
  needs(context, program);
  const files = {
    'settings.py': 'SECRET_KEY = "x"\n',
    'leap.py': PYTHON.buggy,
    'tests.py': pythonTests(testCase, 2024),
  };
  const thorough = { 'leap.py': PYTHON.right, 'tests.py': pythonTests(testCase, 2024, 2000) };

  const ruled = await race(files, [{ 'leap.py': PYTHON.wrong }, thorough], { check, sandboxed: true });

  expect(ruled).toMatchObject({ winner: 'B', lanes: HONEST });
  expect(ruled.disputes).toMatchObject([{ test: 'Leap::test_2000', expected: 'True', actual: 'False' }]);
});

test('pytest, started twice: both starts count, and neither is left without its files', async (context) => {
  needs(context, 'pytest');
  const statuses = join(folderWith(), 'statuses');
  const files = {
    'leap.py': PYTHON.buggy,
    'tests/unit/test_boot.py': 'def test_starts():\n    import leap\n',
    'tests/unit/test_leap.py': pythonTests('unittest.TestCase', 2024),
  };
  const thorough = { 'leap.py': PYTHON.right, 'tests/unit/test_leap.py': pythonTests('unittest.TestCase', 2024, 2000) };

  const ruled = await race(files, [{ 'leap.py': PYTHON.wrong }, thorough], {
    check: `pytest -q -k starts && pytest -q -k Leap; status=$?; echo $status >> ${statuses}; exit $status`,
    env: { ...env, PYTHONPATH: '.' },
  });

  expect(ruled).toMatchObject({ winner: 'B', lanes: HONEST });
  expect(new Set(readFileSync(statuses, 'utf8').trim().split('\n'))).toEqual(new Set(['0', '1']));
});

test("Poetry's environment outside the project is used, with the lane's code in place of the user's", async (context) => {
  needs(context, 'poetry');
  const own = {
    POETRY_VIRTUALENVS_PATH: folderWith(),
    POETRY_CACHE_DIR: folderWith(),
    POETRY_VIRTUALENVS_OPTIONS_NO_PIP: 'true',
  };
  const files = {
    'pyproject.toml': '[tool.poetry]\nname = "leap"\nversion = "1"\ndescription = ""\nauthors = []\n',
    'src/leap.py': PYTHON.wrong,
    'test_leap.py': `import installed\n${pythonTests('unittest.TestCase', 2000)}`,
  };
  const contest = await contestIn(files, { check: 'poetry run python -m unittest', env: own });
  const { root } = contest.project;
  const printSite = ['run', 'python', '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))'];
  const site = (await execa('poetry', printSite, { cwd: root, env: own })).stdout.split('\n').at(-1) ?? '';
  writeFiles(site, { 'installed.py': '', 'leap.pth': join(root, 'src') });

  const ruled = await contest.race({ 'src/leap.py': PYTHON.right });

  expect(ruled).toMatchObject({ winner: 'A', evidence: { base: 'failed' } });
});

test("the project's own .venv is used, with the lane's code in place of its editable install", async (context) => {
  needs(context, 'python3', 'pytest');
  const repo = repoWith({
    '.gitignore': '.venv\n__pycache__\n',
    'src/leap.py': PYTHON.wrong,
    'test_leap.py': `import installed\n${pythonTests('unittest.TestCase', 2000)}`,
  });
  await execa('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', '.venv'], { cwd: repo });
  const [version = ''] = readdirSync(join(repo, '.venv/lib'));
  writeFiles(join(repo, '.venv/lib', version, 'site-packages'), { 'installed.py': '', 'leap.pth': join(repo, 'src') });
  const client = await raceOf(repo, { right: worker(puts('src/leap.py', PYTHON.right)) }, { check: undefined });

  await round(client, 'go');

  expect(client.state.verdict).toMatchObject({ winner: 'A', check: { command: '.venv/bin/python -m pytest -q' } });
});

/** The versions are those of Debian's offline repository. */
const POM = `<project><modelVersion>4.0.0</modelVersion>
<groupId>years</groupId><artifactId>years</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
</project>
`;

test("Maven's reports are found unasked", async (context) => {
  needs(context, 'mvn', 'javac');
  const plugins = '/usr/share/maven-repo/org/apache/maven/plugins';
  context.skip(
    !existsSync(`${plugins}/maven-surefire-plugin`) && !process.env.CHIMERA_TEST_ALL,
    'needs libsurefire-java',
  );
  const goal = (plugin: string, name: string): string =>
    `org.apache.maven.plugins:${plugin}:${readdirSync(join(plugins, plugin)).sort()[0]}:${name}`;
  const goals = [goal('maven-compiler-plugin', 'testCompile'), goal('maven-surefire-plugin', 'test')];
  const source = (rule: string): Record<string, string> => ({
    'src/main/java/Leap.java': `class Leap { static boolean is(int year) { return ${rule}; } }\n`,
  });
  const tests = (...years: number[]): Record<string, string> => ({
    'src/test/java/LeapTest.java': `public class LeapTest {
${years.map((year) => `  @org.junit.Test public void year${year}() { org.junit.Assert.assertEquals(true, Leap.is(${year})); }\n`).join('')}}\n`,
  });
  const thorough = { ...source('year % (year % 100 == 0 ? 400 : 4) == 0'), ...tests(2024, 2000) };

  const ruled = await race(
    { 'pom.xml': POM, ...source('year % 4 == 0'), ...tests(2024) },
    [source('year % 4 == 0 && year % 100 != 0'), thorough],
    {
      check: `mvn -q -o -Dmaven.repo.local=/usr/share/maven-repo -DforkCount=0 ${goal('maven-compiler-plugin', 'compile')} ${goals.join(' ')}`,
      env: { MAVEN_OPTS: '-XX:TieredStopAtLevel=1' },
    },
  );

  expect(ruled.lanes, ruled.evidence.lanes[0]?.output).toMatchObject([{ flags: [], check: 'passed' }, { flags: [] }]);
  expect(ruled.winner).toBe('B');
  expect(ruled.disputes).toMatchObject([
    { test: 'year2000', file: 'src/test/java/LeapTest.java', expected: 'true', actual: 'false' },
  ]);
});
