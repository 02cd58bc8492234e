// A password can be an everyday word. Masking it must not alter a path, an id or what a worker is sent.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, read } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { repoWith } from '../kit/repo.ts';
import { serve } from '../kit/server.ts';
import { storyWith } from '../kit/story.ts';

async function storyWithPassword() {
  const model = await startModel({
    '*': [
      { write: { path: 'postgres/db.conf', content: 'user=postgres\n' } },
      { write: { path: 'postgres.env', content: '' } },
      { say: 'It logs in as postgres.' },
    ],
  });
  onTestFinished(model.close);
  const repo = join(folderWith(), 'postgres-tools');
  renameSync(repoWith({ '.gitignore': '*.env\n' }), repo);
  return { model, ...storyWith({}, { repo, env: { ...model.env, POSTGRES_PASSWORD: 'postgres' } }) };
}

test('a race is resumed, checked again and landed, and its export names the file that it alters', async () => {
  const { chimera, report, repo, model } = await storyWithPassword();
  await report(['code', '--models', 'glm-5.2', '--check', 'test -e postgres/db.conf', 'set up postgres']);
  const asked = model.requests.length;

  const resumed = await report(['code', '--resume', 'last', 'more']);

  expect(resumed).toMatchObject({
    source: repo,
    title: 'set up [masked]',
    lanes: [{ check: 'passed', files: ['postgres/db.conf'] }],
  });
  expect(JSON.stringify(model.requests[asked]?.body)).toMatch(/set up postgres.*user=postgres.*logs in as postgres/);
  await chimera('land', 'last');
  expect(read(repo, 'postgres/db.conf')).toBe('user=postgres\n');
  const { stderr } = await chimera('cohorts', 'export', 'last', join(folderWith(), 'race.zip'));
  expect(stderr).toMatch(/\[masked\] in its place: postgres\/db\.conf$/);
});

test('a conversation is there after a restart, lists its files by their names, and is undone', async () => {
  const { user, repo, chimera } = await storyWithPassword();
  const first = await serve(user, repo);
  await first.turn({ message: 'set up postgres', session_id: 'postgres-chat' }).finally(() => first.stop());
  const second = await serve(user, repo);
  onTestFinished(() => second.stop());

  expect(await second.get('code/sessions')).toMatchObject([{ id: 'postgres-chat', workspace: repo }]);
  expect((await second.get('code/sessions/postgres-chat')).exchanges).toMatchObject([
    { receipt: { files_changed: ['postgres/db.conf'], ignored_files_changed: ['postgres.env'] } },
  ]);
  await chimera('undo');
  expect(existsSync(join(repo, 'postgres'))).toBe(false);
});
