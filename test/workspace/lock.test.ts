import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, type TestContext, test } from 'vitest';
import { packageRoot } from '#root';
import { startTimeOf } from '../../src/process/tree/process-table.ts';
import { sweep } from '../../src/workspace/disk/owner.ts';
import { isHeld, tryLock } from '../../src/workspace/lock.ts';
import { folderWith } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';

const CONTAINER = ['--unshare-pid', '--die-with-parent', '--dev-bind', '/', '/', '--proc', '/proc'];

/** Runs `code` in a PID namespace of its own, with the lock's functions and `dir` in scope. */
function inContainer(context: TestContext, dir: string, code: string, mounts: string[] = []) {
  needs(context, 'bwrap', 'flock');
  const script = `import { isHeld, tryLock } from './src/workspace/lock.ts';
    import { ownedPath } from './src/workspace/disk/owner.ts';
    const dir = process.argv[1];
    ${code}`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script, dir];
  const container = execa('bwrap', [...CONTAINER, ...mounts, ...node], { cwd: packageRoot, reject: false });
  onTestFinished(() => void container.kill('SIGKILL'));
  return container;
}

test("another container's lock and temporary folder are in use until it is killed", async (context) => {
  const dir = folderWith();
  const [lock, tmp] = [join(dir, 'lock'), join(dir, 'tmp')];
  const holder = inContainer(
    context,
    dir,
    `await tryLock(dir + '/lock');
    (await import('node:fs')).mkdirSync(await ownedPath(dir + '/tmp'), { recursive: true });
    console.log('ready');
    process.stdin.resume();`,
  );
  await once(holder.stdout, 'data');

  await sweep(tmp);
  expect([await isHeld(lock), await tryLock(lock, 1), readdirSync(tmp).length]).toEqual([true, null, 1]);

  holder.kill('SIGKILL');
  await holder;
  await expect.poll(() => isHeld(lock)).toBe(false);
  await sweep(tmp);
  expect(await tryLock(lock, 1)).not.toBeNull();
  expect([...readdirSync(tmp), ...readdirSync(`${tmp}.owners`)]).toEqual([]);
});

test('another container reads from a read-only disk whether a lock is held', async (context) => {
  const dir = folderWith({ 'stale/4194303-0-00000000-1': '' });
  await tryLock(join(dir, 'held'));
  const code = `for (const name of ['held', 'stale', 'missing']) console.log(await isHeld(dir + '/' + name));`;

  const { stdout, stderr } = await inContainer(context, dir, code, ['--ro-bind', dir, dir]);

  expect(stdout, stderr).toBe('true\nfalse\nfalse');
});

test('a lock and a temporary folder with no flock, as 0.1.0 makes them, go by their process id', async () => {
  const live = `${process.pid}-${Math.floor(uptime())}-0a1b2c3d-${startTimeOf(process.pid) ?? 0}`;
  const dead = '4194303-0-0a1b2c3d-1';
  const dir = folderWith({ [`live/${live}`]: '', [`dead/${dead}`]: '', [`tmp/${live}/a`]: 'a', [`tmp/${dead}/a`]: '' });

  await sweep(join(dir, 'tmp'));

  expect([await isHeld(join(dir, 'live')), await isHeld(join(dir, 'dead'))]).toEqual([true, false]);
  expect(existsSync(join(dir, 'dead', dead))).toBe(true);
  expect(readdirSync(join(dir, 'tmp'))).toEqual([live]);
  expect(readFileSync(join(dir, 'tmp', live, 'a'), 'utf8')).toBe('a');
});
