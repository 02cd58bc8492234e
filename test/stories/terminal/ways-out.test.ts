import { expect, onTestFinished, test } from 'vitest';
import { agentsConfig, standIn } from '../../kit/agents.ts';
import { repoWith } from '../../kit/repo.ts';
import { Terminal } from '../../kit/terminal.ts';
import { CHIMERA, newUser } from '../../kit/user.ts';

/** Chimera started from an interactive shell, with a lane at work. */
async function racingInShell(nodeFlags = ''): Promise<{ screen: Terminal; chimera: number; agent: number }> {
  const agent = standIn([{ shell: 'echo started' }, { hang: true }]);
  const { env } = newUser({ config: agentsConfig({ agent }), programs: ['stty'] });
  const screen = new Terminal(['bash', '--norc', '--noediting'], {
    cwd: repoWith(),
    env: { ...env, PS1: 'status $?> ' },
  });
  onTestFinished(() => screen.close());
  screen.submit(`sh -c 'echo pid=$$; exec node ${nodeFlags} "$@"' sh '${CHIMERA}' code --tui --models ext:agent go`);
  await screen.sees('echo started', '╰');
  return { screen, chimera: Number(screen.output.match(/pid=(\d+)/)?.[1]), agent: agent.heard()[0]?.pid ?? 0 };
}

async function expectRestored(screen: Terminal): Promise<void> {
  const { buffer } = screen.emulator;
  await screen.until(() => buffer.active.type === 'normal' && screen.emulator.modes.wraparoundMode);
  expect(screen.emulator.modes).toMatchObject({ mouseTrackingMode: 'none', bracketedPasteMode: false });
  expect(screen.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(screen.output.lastIndexOf('\x1b[?25l'));
  screen.submit('stty -a');
  await screen.sees(/(^|\s)icanon/, /(^|\s)echo\s/);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function quitAndStop(screen: Terminal): Promise<void> {
  screen.submit('/quit');
  await screen.sees('Detach or stop?');
  screen.press('s');
}

const WAYS_OUT: [way: string, status: number, leave: (screen: Terminal, pid: number) => unknown][] = [
  ['/quit', 1, quitAndStop],
  ['Ctrl+C twice', 130, (screen) => screen.press('ctrl+c', 'ctrl+c')],
  ['SIGTERM', 130, (_, pid) => process.kill(pid, 'SIGTERM')],
  ['SIGKILL', 137, (_, pid) => process.kill(pid, 'SIGKILL')],
];

test.each(WAYS_OUT)('after %s the terminal is as it was and the agent is gone', async (_, status, leave) => {
  const { screen, chimera, agent } = await racingInShell();

  await leave(screen, chimera);

  await expect.poll(() => screen.output).toContain(`status ${status}>`);
  await expectRestored(screen);
  await expect.poll(() => isAlive(agent)).toBe(false);
});

test('a crash restores the terminal first, so that its error can be read', async () => {
  const { screen, chimera } = await racingInShell(
    `--import "data:text/javascript,process.on(\\"SIGUSR2\\",()=>null.boom)"`,
  );

  process.kill(chimera, 'SIGUSR2');

  await screen.sees('TypeError', 'status 1>');
  await expectRestored(screen);
});

test('Ctrl+Z gives the shell its terminal, and fg brings the race back', async () => {
  const { screen, chimera, agent } = await racingInShell();

  screen.press('ctrl+z');
  await screen.sees('Stopped');
  await expectRestored(screen);
  screen.submit('fg');
  await screen.sees('echo started', '╰');
  screen.type('still here');
  await screen.sees('❯ still here');

  await screen.close();
  await expect.poll(() => [chimera, agent].filter(isAlive)).toEqual([]);
});
