import { expect, test } from 'vitest';
import { agentsConfig } from '../../kit/agents.ts';
import { contentsOf, read } from '../../kit/files.ts';
import { startModel } from '../../kit/model-server.ts';
import { repoWith } from '../../kit/repo.ts';
import { openChimera } from '../../kit/screen.ts';
import { newUser } from '../../kit/user.ts';
import { ECHO } from './start.ts';

test('with no lanes given a picker offers them, and /cohorts finds an old race and takes another turn', async () => {
  const [user, repo] = [newUser({ config: agentsConfig({ one: ECHO, two: ECHO }) }), repoWith()];
  await user.run(repo, ['code', '--models', 'ext:two', 'mend the gate']);
  const screen = openChimera(user, repo, ['code', '--tui']);
  await screen.sees('Who should race?', 'ext:two');

  screen.press(' ', 'down', ' ', 'enter');
  await screen.sees('A ext:one', 'B ext:two', 'real money');
  expect(read(user.home, '.chimera/config.toml')).toContain('models = "ext:one,ext:two"');
  screen.submit('paint the fence');
  await screen.sees('2/2 done', 'idle');

  screen.submit('/cohorts');
  await screen.sees('filter:', 'mend the gate', 'paint the fence');
  screen.type('GATE');
  await screen.loses('paint the fence');
  await screen.sees(/A ext:two +completed +\$0\.0100/);
  screen.press('enter');
  await screen.sees('heard: mend the gate');
  screen.submit('oil it');
  await screen.sees('heard: oil it', '$0.0200');
});

test("a turn in the user's own folder shows its posture and its key, and /undo takes it back", async ({
  onTestFinished,
}) => {
  const model = await startModel({ '*': [{ write: { path: 'new.txt', content: 'new\n' } }, { say: 'Wrote it.' }] });
  onTestFinished(() => model.close());
  const repo = repoWith();
  const before = contentsOf(repo);
  const screen = openChimera(newUser({ env: model.env }), repo, ['code', '--tui', '--model', 'glm-5.2']);
  await screen.sees(model.url, 'ZAI_API_KEY', 'real money', 'undone');

  screen.submit('write it');
  await screen.sees('Wrote it.', '/undo takes the turn back', 'idle');
  expect(read(repo, 'new.txt')).toBe('new\n');
  screen.submit('/undo');
  await screen.sees('Took back');
  expect(contentsOf(repo)).toEqual(before);
  screen.submit('/redo');
  await screen.sees('Restored');
  expect(read(repo, 'new.txt')).toBe('new\n');

  screen.press('ctrl+d');
  expect(await screen.exited).toBe(0);
});
