// Installs Chimera outside the checkout in each way that people do, and uses each install as they would.
// It needs the npm registry, which is why it is not part of `npm test`. The git installs take the last commit.
// `npm run test:install -- release` tries only the ways that it names.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '#root';
import { startModel } from '../test/kit/model-server.ts';
import { Terminal } from '../test/kit/terminal.ts';

const TOKEN = 'token-of-the-install-check';
const box = mkdtempSync(join(tmpdir(), 'chimera-install-'));
const npm = async (cwd: string, ...args: string[]): Promise<string> => (await execa('npm', args, { cwd })).stdout;
const example = /```ts\n([\s\S]*?)```/.exec(readFileSync(join(packageRoot, 'docs', 'library.md'), 'utf8'))?.[1] ?? '';

function folder(name: string): string {
  mkdirSync(join(box, name));
  return join(box, name);
}

/** A user with no keys, whose `claude` is a script that reports one finished step. */
function cleanUser(name: string): { env: Record<string, string>; extendEnv: false } {
  const home = folder(`${name}-home`);
  const result = { type: 'result', subtype: 'success', num_turns: 1, total_cost_usd: 0.5 };
  const command = JSON.stringify(['echo', JSON.stringify(result)]);
  writeFileSync(join(home, 'config.toml'), `[external_agents.claude]\ncommand = ${command}\nstdin = true\n`);
  return {
    env: { PATH: process.env.PATH ?? '', HOME: home, CHIMERA_CONFIG_HOME: home, TMPDIR: box },
    extendEnv: false,
  };
}

type User = ReturnType<typeof cleanUser> & { cwd: string };

/** The page, and a turn with a repo map, whose grammars are not in the bundle. */
async function useServer(chimera: string, user: User): Promise<void> {
  writeFileSync(join(user.cwd, 'round.js'), 'export function roundHalfUp() {}\n');
  const model = await startModel({ '*': [{ say: 'Seen.' }] });
  const env = { ...user.env, ...model.env, CHIMERA_SERVER_TOKEN: TOKEN };
  const server = execa(chimera, ['serve', '--port', '0'], { ...user, env, reject: false });
  try {
    const url = /http\S+/.exec(String((await once(server.stdout, 'data'))[0]))?.[0] ?? '';
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1] ?? 'no script';
    assert.equal((await fetch(new URL(script, url))).status, 200);
    const body = JSON.stringify({ message: 'look at the rounding', repo_map: true });
    const headers = { Authorization: `Bearer ${TOKEN}` };
    await (await fetch(new URL('/api/code/turn', url), { method: 'POST', headers, body })).text();
    assert.match(JSON.stringify(model.requests[0]?.body), /roundHalfUp\(\)/);
  } finally {
    server.kill();
    await Promise.all([server, model.close()]);
  }
}

async function useCommand(chimera: string, name: string): Promise<void> {
  const user = { cwd: folder(`${name}-project`), ...cleanUser(`${name}-command`) };
  assert.equal(JSON.parse((await execa(chimera, ['demo', '--json'], user)).stdout).winner, 'B');
  await useServer(chimera, user);
  const screen = new Terminal([chimera, 'code', '--tui', '--models', 'ext:claude'], user);
  await screen.sees('╰').finally(() => screen.close());
}

const filesIn = (dir: string): string[] => readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort();

/** A release has nothing to build from or with, and using it has left no file in a cache, nor in it but V8's code. */
function assertNothingBuilt(dirs: string[], installed: string[]): void {
  assert.deepEqual(
    dirs.flatMap(filesIn).filter((path) => !path.includes('chimera-lanes/dist/code-')),
    installed,
  );
  const forBuilding = /node_modules\/@?esbuild|chimera-lanes\/(src\/.*\.tsx?|bin\/build.*\.js)$/;
  assert.deepEqual(
    installed.filter((path) => forBuilding.test(path)),
    [],
  );
  const homes = readdirSync(box).filter((name) => /^release-.*-home$/.test(name));
  assert.ok(homes.length > 0 && homes.every((home) => !existsSync(join(box, home, '.cache', 'chimera'))));
}

async function useLibrary(cwd: string, name: string): Promise<void> {
  for (const file of ['example.mjs', 'example.mts']) writeFileSync(join(cwd, file), example);
  const { stdout } = await execa('node', ['example.mjs'], { cwd, ...cleanUser(`${name}-library`) });
  assert.equal(stdout, 'completed 0.5 1');
  const tsc = join(packageRoot, 'node_modules', '.bin', 'tsc');
  await execa(tsc, ['--noEmit', '--strict', '--module', 'nodenext', 'example.mts'], { cwd });
}

/** With its packages, `worker` gets as far as reading the queue's address. */
async function useQueue(prefix: string, name: string): Promise<void> {
  const user = { ...cleanUser(`${name}-queue`), reject: false };
  const tryWorker = async (): Promise<string> =>
    (await execa(join(prefix, 'bin', 'chimera'), ['worker', '--queue', 'nonsense'], user)).stderr;
  if (name !== 'release') {
    const [, command] = /npm (install -g [^(]+) \(/.exec(await tryWorker()) ?? [];
    assert.ok(command, 'the queue was installed unasked, or the error does not say how to add it');
    await npm(box, ...command.split(' '), '--prefix', prefix);
  }
  assert.match(await tryWorker(), /redis:\/\//);
}

const SOURCES: Record<string, () => Promise<string>> = {
  pack: async () =>
    join(box, JSON.parse(await npm(packageRoot, 'pack', '--json', '--pack-destination', box))[0].filename),
  release: () => npm(packageRoot, 'run', '--silent', 'release', '--', folder('release')),
  git: async () => `git+file://${packageRoot}`,
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES)) {
    const source = await SOURCES[name]?.();
    assert.ok(source, `there is no way to install called "${name}"; there are ${Object.keys(SOURCES).join(', ')}`);
    const [prefix, app] = [folder(`${name}-global`), folder(`${name}-app`)];
    await npm(box, 'install', '--global', '--prefix', prefix, source);
    writeFileSync(join(app, 'package.json'), '{ "private": true }');
    await npm(app, 'install', source);
    const dirs = [prefix, join(app, 'node_modules')];
    const installed = dirs.flatMap(filesIn);
    await useCommand(join(prefix, 'bin', 'chimera'), `${name}-global`);
    await useCommand(join(app, 'node_modules', '.bin', 'chimera'), `${name}-app`);
    await useLibrary(app, name);
    await useQueue(prefix, name);
    if (name === 'release') assertNothingBuilt(dirs, installed);
    console.log(`${name}: installed globally and as a dependency; the demo, server, screen, library and queue work`);
  }
} finally {
  rmSync(box, { recursive: true, force: true });
}
