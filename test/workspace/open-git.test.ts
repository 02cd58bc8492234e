import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openGit } from '../../src/workspace/git/open.ts';
import { folderWith, writeFiles } from '../kit/files.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

test("a clone and a fetch follow the user's settings and run none of their hooks", async (context) => {
  const [source, dir] = [repoWith(), folderWith()];
  writeFiles(dir, {
    'hooks/reference-transaction': `#!/bin/sh\ntouch ${dir}/ran\n`,
    config: `[core]\nhooksPath = ${dir}/hooks\n`,
  });
  chmodSync(join(dir, 'hooks', 'reference-transaction'), 0o755);
  const settings = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: `url.${source}.insteadOf`, GIT_CONFIG_VALUE_0: 'mine:' };
  const env = { ...settings, GIT_CONFIG_GLOBAL: join(dir, 'config'), EDITOR: 'vi', GIT_SSH_COMMAND: 'ssh -q' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  context.onTestFinished(() => void vi.unstubAllEnvs());

  await (await openGit(dir)).clone('mine:', 'copy', ['--bare']);
  await (await openGit(join(dir, 'copy'))).fetch('mine:', 'main:other');

  expect(git(join(dir, 'copy'), 'rev-parse', 'other')).toBe(git(source, 'rev-parse', 'main'));
  expect(existsSync(join(dir, 'ran'))).toBe(false);
  commit(source, {});
  expect(existsSync(join(dir, 'ran'))).toBe(true);
});

test('DEBUG=* prints no key', async () => {
  const repo = repoWith({ 'web/a.txt': 'a' });
  const { user } = storyWith({ agent: [{ say: 'done' }] }, { repo, env: { DEBUG: '*', MY_API_KEY: 'abc123def456' } });

  const { stderr } = await user.run(join(repo, 'web'), ['code', '--models', 'ext:agent', '-p', 'go']);

  expect(stderr).toContain('check-ignore');
  expect(stderr).not.toContain('abc123def456');
});
