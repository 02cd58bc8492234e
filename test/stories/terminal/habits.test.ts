import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../kit/files.ts';
import { openChimera } from '../../kit/screen.ts';
import { newUser } from '../../kit/user.ts';
import { ECHO, printing, startRace } from './start.ts';

test('[tui] moves keys, and the help, the hints and the status line follow', async () => {
  const config = `[tui]
title = "off"
status_line = ["git", "hint"]
keybinds = { show_results = "ctrl+n", fly = "f9" }`;
  const { screen } = await startRace({ a: ECHO }, { config });
  await screen.sees('there is no action "fly"', 'main · ctrl+n review');

  screen.press('f1');
  await screen.sees(/ctrl\+n +review the diffs/);
  screen.press('q', 'ctrl+r', 'ctrl+n');
  await screen.sees('A has changed nothing');
  expect(screen.title).toBe('');
});

test('colours follow a light terminal, and a theme file', async () => {
  const { screen, user } = await startRace({ a: ECHO }, { background: 'ffff/ffff/ffff' });
  await expect.poll(() => screen.cellOf('❯')?.getFgColor()).toBe(25);

  const themes = {
    'mine.toml': '\ufeffaccent = "Bold 200"\r\n[light]\r\naccent = "99"\r\n',
    'bad.toml': 'dim = "puce"',
  };
  writeFiles(join(user.home, '.chimera', 'themes'), themes);
  screen.submit('/theme bad');
  await screen.sees('line 1', 'must be a style');
  screen.submit('/theme mine');
  await expect.poll(() => screen.cellOf('❯')?.getFgColor()).toBe(99);
  screen.type('\x1b[?997;1n');
  await expect.poll(() => screen.cellOf('❯')?.getFgColor()).toBe(200);
});

test('NO_COLOR, --no-mouse, CI and DEV leave a whole screen with no colour and no mouse reports', async () => {
  const agents = { a: [{ write: { path: 'a.js', content: 'const a = 1;\n' } }], b: ECHO };
  const { screen } = await startRace(agents, {
    args: ['--no-mouse', 'go'],
    env: { NO_COLOR: '1', CI: '1', DEV: 'true' },
  });
  await screen.sees('2/2 done', 'idle', '┏━ A ext:a');
  screen.press('ctrl+r');
  await screen.sees('+ const a = 1;');

  expect(screen.output).not.toMatch(/\x1b\[([\d;]*;)?(3[0-8]|4[0-8]|9\d)[\d;]*m/);
  expect(screen.emulator.modes.mouseTrackingMode).toBe('none');
});

test("--inline puts each finished line in the terminal's own scrollback, once", async () => {
  const lines = Array.from({ length: 60 }, (_, i) => `line ${i}`);
  const { screen } = await startRace(
    { a: printing(`${lines.join('\n')}\n`), b: ECHO },
    { args: ['--inline', 'go'], rows: 24 },
  );
  await screen.sees('2/2 done', 'idle');
  screen.press('ctrl+r');
  await screen.sees('has changed nothing');
  screen.press('q');
  await screen.sees('all ❯');

  const { active } = screen.emulator.buffer;
  const all = Array.from({ length: active.length }, (_, y) => active.getLine(y)?.translateToString(true) ?? '');
  expect(active.type).toBe('normal');
  expect(all.flatMap((row) => row.match(/^A │ (line \d+)/)?.[1] ?? [])).toEqual(lines);
  expect(all.filter((row) => row.includes('all ❯'))).toHaveLength(1);
});

test('a wish to approve each tool call is refused, not ignored', async () => {
  const user = newUser({ env: { CHIMERA_TUI_APPROVALS: '1' } });

  const screen = openChimera(user, user.home, ['code', '--tui']);

  expect(await screen.exited).toBe(2);
  expect(screen.screen()).toContain('CHIMERA_TUI_APPROVALS is not supported');
});
