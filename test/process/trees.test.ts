import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#root';
import { type Child, startChild } from '../../src/process/child.ts';
import { userEnvironment } from '../../src/process/environment.ts';
import { endTree } from '../../src/process/tree/end-tree.ts';
import { listProcesses, TABLE_SOURCE } from '../../src/process/tree/process-table.ts';
import { WATCHDOG_SCRIPT } from '../../src/process/tree/watchdog.ts';
import { folderWith, read } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { isAlive, pidIn, stubborn } from '../kit/processes.ts';

/** One process that only its mark gives away, one that only its parent does, and one that only its group does. */
const FAMILY = `${stubborn('orphan')}
  (env -i /bin/sh -c 'trap "" TERM; echo $$ > grouped; exec sleep 600' &)
  ${stubborn('unmarked', { parent: 'stays', env: 'cleared' })}`;

function familyIn(dir: string): Promise<number[]> {
  return Promise.all(['orphan', 'grouped', 'unmarked'].map((name) => pidIn(dir, name)));
}

async function survivors(pids: (number | undefined)[]): Promise<(number | undefined)[]> {
  const alive = await Promise.all(pids.map(isAlive));
  return pids.filter((_, index) => alive[index]);
}

function shell(script: string, cwd: string, graceMs = 100): Child {
  return startChild(['/bin/sh', '-c', script], { cwd, env: userEnvironment(), graceMs });
}

/** Stands for the user's own shell or editor in a lane's folder. */
function bystanderIn(cwd: string): number | undefined {
  const bystander = spawn('sleep', ['600'], { cwd, detached: true, stdio: 'ignore' });
  onTestFinished(() => void bystander.kill());
  return bystander.pid;
}

test("stopping a child ends its whole tree, and neither another child's nor the user's own shell", async () => {
  const dir = folderWith();
  const child = shell(FAMILY, dir);
  const other = shell('sleep 600', dir);
  const others = [other.pid, bystanderIn(dir)];
  const family = await familyIn(dir);

  await child.stop();

  expect(await survivors([child.pid, ...family, ...others])).toEqual(others);
  await other.stop();
  expect(await survivors(others)).toEqual([others[1]]);
});

test('a child has the grace to clean up, and gets SIGTERM once', async () => {
  const dir = folderWith();
  const script = `trap 'sleep 0.2 && echo saved >> log; exit 7' TERM; echo $$ > ready; while :; do sleep 0.05; done`;
  const child = shell(script, dir, 60_000);
  await pidIn(dir, 'ready');

  await child.stop();

  expect(await child.exited).toMatchObject({ code: 7 });
  expect(read(dir, 'log')).toBe('saved\n');
});

test("a stubborn server does not get the child's long grace once the child has gone", async () => {
  const dir = folderWith();
  const child = shell(`${stubborn('server')}; sleep 600`, dir, 600_000);
  const server = await pidIn(dir, 'server');

  await child.stop();

  expect(await isAlive(server)).toBe(false);
});

test('a server that a child leaves behind, holding stdout, is ended with it', async () => {
  const dir = folderWith();

  const exit = await shell(stubborn('server'), dir).exited;

  expect(exit.code).toBe(0);
  expect(await isAlive(await pidIn(dir, 'server'))).toBe(false);
});

test('a process that left no trail cannot keep a child from finishing', async () => {
  const dir = folderWith();
  onTestFinished(async () => void process.kill(await pidIn(dir, 'untraceable'), 'SIGKILL'));
  const resetLimits = 'prlimit --pid $$ --locks=unlimited --rss=unlimited';

  const { exited } = shell(`${resetLimits}; ${stubborn('untraceable', { env: 'cleared' })}`, dir);

  expect(await exited).toMatchObject({ code: 0 });
});

describe.each(['proc', 'ps'] as const)('listing processes from %s', (source) => {
  function startFamily(dir: string, mark: string): number {
    const env = { ...userEnvironment(), CHIMERA_MARK: mark };
    return spawn('/bin/sh', ['-c', FAMILY], { cwd: dir, env, detached: true, stdio: 'ignore' }).pid ?? Number.NaN;
  }

  test.for(['Chimera', 'the watchdog'])('%s finds a whole tree and nothing else', async (ender, context) => {
    if (source === 'ps') needs(context, 'ps');
    else if (process.platform !== 'linux') context.skip('needs /proc');
    const dir = folderWith();
    const mark = `mark-of-${dir}.`;
    const leader = startFamily(dir, mark);
    const bystander = bystanderIn(dir);
    const family = await familyIn(dir);

    if (ender === 'Chimera') {
      await endTree({ leader, mark }, 100, source);
    } else {
      const watchdog = spawn('/bin/sh', [WATCHDOG_SCRIPT, source]);
      watchdog.stdin.end(`${mark}\n${bystander}\n${leader}\n`);
      await once(watchdog, 'exit');
    }

    expect(await survivors([leader, ...family, bystander])).toEqual([bystander]);
  });
});

describe('a program that has started a child', () => {
  function program(dir: string, ending: string): ReturnType<typeof spawn> {
    const script = `import { startChild } from ${JSON.stringify(join(packageRoot, 'src/process/child.ts'))};
      const child = startChild(['/bin/sh', '-c', process.env.FAMILY], { cwd: process.env.DIR, env: process.env });
      ${ending}`;
    const env = { ...process.env, FAMILY, DIR: dir };
    const args = ['--import', 'tsx', '--input-type=module', '-e', script];
    return spawn(process.execPath, args, {
      cwd: packageRoot,
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'inherit'],
    });
  }

  test('leaves nothing running when its whole process group gets SIGKILL', async () => {
    const dir = folderWith();
    const { pid = Number.NaN } = program(dir, '');
    const family = await familyIn(dir);

    process.kill(-pid, 'SIGKILL');

    await expect.poll(() => survivors(family)).toEqual([]);
  });

  test('can exit by itself while the child is idle, and leaves nothing running', async () => {
    const dir = folderWith();
    const running = program(dir, 'child.keepAlive(false); process.stdin.resume();');
    const family = await familyIn(dir);

    running.stdin?.end();

    expect(await once(running, 'exit')).toEqual([0, null]);
    await expect.poll(() => survivors(family)).toEqual([]);
  });
});

test("a process is read right from the table, whatever its program's name", async () => {
  const name = fc.string({ unit: fc.constantFrom(...') (Z1x'), minLength: 1, maxLength: 12 });

  await fc.assert(
    fc.asyncProperty(name, async (program) => {
      const link = join(folderWith(), program);
      symlinkSync('/bin/sh', link);
      const child = spawn(link, ['-c', 'read -r line'], { detached: true, argv0: 'sh' });
      const entry = (await listProcesses(TABLE_SOURCE)).find(({ pid }) => pid === child.pid);
      child.stdin.end();
      expect(entry).toMatchObject({ parent: process.pid, group: child.pid });
    }),
    { numRuns: 20 },
  );
});
