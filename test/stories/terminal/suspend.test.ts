import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#root';
import { agentsConfig, standIn } from '../../kit/agents.ts';
import { folderWith, writeFiles } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { isAlive, pidIn, stubborn } from '../../kit/processes.ts';
import { repoWith } from '../../kit/repo.ts';
import { Terminal } from '../../kit/terminal.ts';
import { CHIMERA, newUser } from '../../kit/user.ts';

async function isStopped(pid: number): Promise<boolean> {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', `${pid}`]);
  return stdout.trim().startsWith('T');
}

function shellWith(config: string): Terminal {
  const screen = new Terminal(['bash', '--norc', '--noediting'], {
    cwd: repoWith(),
    env: { ...newUser({ config }).env, PS1: 'status $?> ' },
  });
  onTestFinished(() => screen.close());
  return screen;
}

/** A race that is suspended while its agent and a server that the agent started are running. */
async function suspendedRace(flags: string): Promise<{ screen: Terminal; tree: number[] }> {
  const dir = folderWith();
  const agent = standIn([{ shell: `cd '${dir}'; (${stubborn('server')}) > /dev/null 2>&1` }, { hang: true }]);
  const screen = shellWith(agentsConfig({ agent }));
  screen.submit(`node '${CHIMERA}' code ${flags} --models ext:agent go`);
  const tree = [await pidIn(dir, 'server'), agent.heard()[0]?.pid ?? Number.NaN];

  screen.press('ctrl+z');
  await screen.sees('Stopped');
  await expect.poll(() => Promise.all(tree.map(isStopped))).toEqual([true, true]);
  return { screen, tree };
}

test.for([
  ['on the screen', '--tui'],
  ['headless', ''],
])("%s, Ctrl+Z stops an agent's whole tree, and fg lets it go on", async ([, flags = ''], context) => {
  needs(context, 'ps');
  const { screen, tree } = await suspendedRace(flags);

  screen.submit('fg');

  await expect.poll(() => Promise.all(tree.map(isStopped))).toEqual([false, false]);
});

test("a pause counts towards neither a lane's time nor its budget", async () => {
  const gate = folderWith();
  const agent = standIn([{ waitFor: join(gate, 'go') }, { delayMs: 300, say: 'finished' }]);
  const screen = shellWith(agentsConfig({ agent }));
  screen.submit(`node '${CHIMERA}' code --lane-budget 8s --models ext:agent go`);
  await expect.poll(() => agent.heard('task')).toHaveLength(1);
  screen.press('ctrl+z');
  await screen.sees('Stopped');

  await sleep(8000);
  writeFiles(gate, { go: '' });
  screen.submit('fg');

  await screen.sees('A  completed', /ext:agent .* [0-7]\.\ds/);
});

test('a race that is killed while suspended leaves nothing behind', async (context) => {
  needs(context, 'ps');
  const { screen, tree } = await suspendedRace('--tui');

  screen.submit('kill -9 %1');

  await expect.poll(() => Promise.all(tree.map(isAlive))).toEqual([false, false]);
});

test('the time spent suspended does not count towards a deadline', async () => {
  const source = (name: string): string => JSON.stringify(join(packageRoot, 'src', 'process', name));
  const dir = folderWith({
    'wait.mjs': `import { setDeadline } from ${source('deadline.ts')};
      import { suspend } from ${source('suspend.ts')};
      const start = performance.now();
      setDeadline(1, () => console.log('expired after ' + Math.ceil(performance.now() - start) + ' ms'));
      await suspend(process.pid);`,
  });
  const screen = shellWith('');
  screen.submit(`cd '${packageRoot}'; node --import tsx '${dir}/wait.mjs'`);
  await screen.sees('Stopped');

  await sleep(1100);
  screen.submit('fg');

  await screen.sees(/expired after .* ms/);
  expect(Number(/expired after (\d+)/.exec(screen.output)?.[1])).toBeGreaterThan(2000);
});
