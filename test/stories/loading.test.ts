import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageRoot } from '#root';
import { bundleFolder } from '../../bin/load.js';
import { folderWith, read } from '../kit/files.ts';
import { newUser } from '../kit/user.ts';

const PACKAGES = ['execa', 'simple-git', 'bullmq', 'ioredis', 'ink', 'string-width'];

/** The modules that have run, from V8's coverage. In the bundle each is a function that is named after its file. */
function modulesRun(coverage: string): string[] {
  const scripts: { url: string; functions: { functionName: string; ranges: { count: number }[] }[] }[] = readdirSync(
    coverage,
  ).flatMap((name) => JSON.parse(read(coverage, name)).result);
  const functions = scripts.filter(({ url }) => /\/dist\/.*\.c?js$/.test(url)).flatMap((script) => script.functions);
  return functions.filter(({ ranges }) => ranges[0]?.count).map(({ functionName }) => functionName);
}

test.for([
  ['--help', []],
  ['code --help', []],
  ['bench --help', []],
  ['doctor', ['execa']],
] as const)('chimera %s loads %j of its larger packages', async ([command, expected]) => {
  const coverage = folderWith();
  await newUser().run(folderWith(), command.split(' '), { env: { NODE_V8_COVERAGE: coverage } });

  const modules = modulesRun(coverage);

  expect(modules).toContain('src/cli/program.ts');
  expect(PACKAGES.filter((name) => modules.some((path) => path.includes(`node_modules/${name}/`)))).toEqual(expected);
});

test('the bundle is ASCII, since it is read a byte to a character', async () => {
  const bytes = readFileSync(join(await bundleFolder(), 'program.js'));
  expect(bytes.findIndex((byte) => byte > 0x7f)).toBe(-1);
});

async function startWith(buildsFolder: string): Promise<string> {
  const script = `import { runBundle } from './bin/run-bundle.js';
    console.log(typeof (await runBundle(...process.argv.slice(1))).race);`;
  const args = ['--input-type=module', '-e', script, await bundleFolder(), 'index', buildsFolder];
  return (await execa(process.execPath, args, { cwd: packageRoot, env: newUser().env, extendEnv: false })).stdout;
}

test('compiled code is written once, and again if it is cut', async () => {
  const builds = folderWith();
  await startWith(builds);
  const [name = '', ...others] = readdirSync(builds);
  const first = statSync(join(builds, name));

  expect(await startWith(builds)).toBe('function');
  expect([statSync(join(builds, name)).ino, others]).toEqual([first.ino, []]);

  truncateSync(join(builds, name), 100_000);
  expect(await startWith(builds)).toBe('function');
  expect(statSync(join(builds, name)).size).toBeGreaterThan(first.size / 2);
});

test('Chimera starts where it cannot keep compiled code', async () => {
  expect(await startWith(join(folderWith({ file: '' }), 'file', 'builds'))).toBe('function');
});
