import { join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { signal } from '../../src/process/tree/signal.ts';
import { writes } from '../kit/agents.ts';
import { folderWith } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { isAlive, pidIn } from '../kit/processes.ts';
import { storyWith } from '../kit/story.ts';
import { CHIMERA, findProgram } from '../kit/user.ts';

const RACE = ['code', '--models', 'ext:agent', '--isolation', 'worktree', '-p', 'go'];

beforeEach((context) => needs(context, 'redis-server', 'prlimit'));

/** Redis leaves its parent and session, closes its descriptors, and writes its title over its environment. */
function redis(dir: string, name: string): string {
  const file = join(dir, name);
  const flags = `--port 0 --unixsocket ${file}.sock --daemonize yes --pidfile ${file}.pid --save ""`;
  const wait = `until [ -s ${file}.pid ]; do sleep 0.02; done`;
  return `env -i ${findProgram('redis-server')} ${flags}; ${wait}; cp ${file}.pid ${file}`;
}

async function daemonIn(dir: string, name: string): Promise<number> {
  const pid = await pidIn(dir, name);
  onTestFinished(async () => void ((await isAlive(pid)) && signal(pid, 'SIGKILL')));
  return pid;
}

test('the daemons of an agent, a set-up and a check end with the race', async () => {
  const dir = folderWith();
  const config = `[race]\nsetup = '${redis(dir, 'setup')}'\ncheck = '[ ! -e a ] || { ${redis(dir, 'check')}; }'`;
  const { report } = storyWith({ agent: [{ shell: redis(dir, 'agent') }, ...writes({ a: 'a' })] }, { config });

  expect((await report(RACE)).winner).toBe('A');

  const daemons = await Promise.all(['setup', 'agent', 'check'].map((name) => daemonIn(dir, name)));
  expect(await Promise.all(daemons.map(isAlive))).toEqual([false, false, false]);
});

test("after kill -9 the agent's daemon ends, and one that the user started meanwhile does not", async () => {
  const dir = folderWith();
  const { chimera } = storyWith({ agent: [{ shell: redis(dir, 'agent') }, { hang: true }] });
  const race = chimera(...RACE);
  const agents = await daemonIn(dir, 'agent');
  await execa('sh', ['-c', redis(dir, 'user')]);
  const users = await daemonIn(dir, 'user');

  race.kill('SIGKILL');

  await expect.poll(() => isAlive(agents)).toBe(false);
  expect(await isAlive(users)).toBe(true);
});

test('a process under a Chimera that an agent started carries the marks of both', async () => {
  const dir = folderWith();
  const inner = storyWith({ agent: [{ shell: `grep -cE '[0-9]{19}' /proc/self/limits > ${dir}/marks` }] });
  const shell = `cd ${inner.repo} && HOME=${inner.user.home} node ${CHIMERA} ${RACE.join(' ')}`;

  await storyWith({ agent: [{ shell }] }).chimera(...RACE);

  expect(await pidIn(dir, 'marks')).toBe(2);
});
