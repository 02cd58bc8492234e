// What Chimera does for macOS and Windows, as far as Linux can show it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BASE_PROFILE } from '../src/guard/sandbox/seatbelt.ts';
import { endTree } from '../src/process/tree/end-tree.ts';
import { followTree } from '../src/process/tree/follow-tree.ts';
import type { Tree } from '../src/process/tree/members.ts';
import { mirror } from '../src/workspace/lane/mirror.ts';
import { folderWith, read, writeFiles } from './kit/files.ts';
import { needs } from './kit/needs.ts';
import { isAlive, pidIn } from './kit/processes.ts';
import { newUser } from './kit/user.ts';

test('on Windows every command gives the same refusal', async () => {
  const dir = folderWith({ 'windows.cjs': "Object.defineProperty(process, 'platform', { value: 'win32' });" });
  const env = { NODE_OPTIONS: `--require ${join(dir, 'windows.cjs')}` };

  for (const args of [['doctor'], ['code', '-p', 'hi']]) {
    const { exitCode, stdout, stderr } = await newUser({ env }).run(dir, args);
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
    expect(stderr).toMatch(/^error: .*only inside WSL\n.*wsl --install/);
  }
});

test.for([
  ['clones', 'cp -Rp "$1" "$2" && ls -i "$2/a/index.js" > "$2.inode"'],
  ['fails half-way', 'mkdir -p "$2/a" && echo half > "$2/a/index.js" && exit 1'],
] as const)('dependencies are whole and lead to the lane after a `cp` that %s', async ([outcome, script]) => {
  const [project, lane] = [folderWith({ 'node_modules/a/index.js': 'a' }), folderWith()];
  const [from, to] = [join(project, 'node_modules'), join(lane, 'node_modules')];
  symlinkSync(join(project, 'packages'), join(from, 'own'));
  writeFiles(from, { '.bin/tool': `#!/bin/sh\nexec ${project}/tool\n` });
  const moves = [{ from: project, to: lane }];

  await mirror({ from, to }, { moves, retarget: (_, target) => target.replace(project, lane) }, [
    'sh',
    '-c',
    script,
    'cp',
  ]);

  expect([read(to, 'a/index.js'), read(to, '.bin/tool')]).toEqual(['a', `#!/bin/sh\nexec ${lane}/tool\n`]);
  expect(readlinkSync(join(to, 'own'))).toBe(join(lane, 'packages'));
  if (outcome === 'clones')
    expect(statSync(join(to, 'a/index.js')).ino).toBe(Number.parseInt(read(lane, 'node_modules.inode'), 10));
});

test.for([
  ['T/tmp.Ab3dE6gH1j', true],
  ['T/build.Ab3dE6gH/out/a.o', true],
  ['T/xcrun_db-Ab3dE6gH', true],
  ['C/clang/ModuleCache/a.pcm', true],
  ['T/chimera-Ab3dE6gHx1Y2z3/a.txt', false],
  ['T/notes.txt', false],
  ['0/com.apple.dock/db', false],
] as const)("the macOS sandbox lets a command write the user's %s: %s", ([path, isWritable]) => {
  const allowed = [...BASE_PROFILE.matchAll(/\(allow file-write\* \(regex #"(.*)"\)\)/g)];

  expect(allowed.some(([, pattern = '']) => RegExp(pattern).test(`/private/var/folders/ab/cd_ef/${path}`))).toBe(
    isWritable,
  );
});

test('the macOS sandbox lets a command check certificates', () => {
  expect(BASE_PROFILE).not.toMatch(/SecurityServer|trustd/);
});

test('without /proc, a command that shows no environment is ended after its parent has died', async (context) => {
  needs(context, 'ps', 'setsid');
  const dir = folderWith();
  const script = `setsid env -i /bin/sh -c 'echo $$ > hidden; exec sleep 600' & exec sleep 600`;
  const agent = spawn('/bin/sh', ['-c', script], { cwd: dir, detached: true, stdio: 'ignore' });
  const tree: Tree = { leader: agent.pid ?? Number.NaN, mark: `mark-of-${dir}.` };
  onTestFinished(followTree(tree, 'ps'));
  const hidden = await pidIn(dir, 'hidden');
  await expect.poll(() => tree.seen?.has(hidden), { timeout: 60_000 }).toBe(true);
  agent.kill('SIGKILL');
  await once(agent, 'exit');

  await endTree(tree, 100, 'ps');

  expect(await isAlive(hidden)).toBe(false);
});
