import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { read, writeFiles } from '../kit/files.ts';
import { startModel } from '../kit/model-server.ts';
import { repoWith } from '../kit/repo.ts';
import { storyWith } from '../kit/story.ts';

/** Stands in for Claude Code, and writes down the environment that it was given. */
const CLAUDE = `#!/bin/sh
env > "$HOME/seen"
echo '{"type": "result", "subtype": "success", "num_turns": 1}'`;

test('Claude does not follow the GLM lane to its endpoint', async () => {
  const model = await startModel({ '*': [{ say: 'done' }] });
  onTestFinished(() => model.close());
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_AUTH_TOKEN: 'for-glm', ANTHROPIC_API_KEY: 'for-claude' };
  const { user, chimera } = storyWith({}, { env });
  writeFileSync(join(user.bin, 'claude'), CLAUDE, { mode: 0o755 });

  const { stderr } = await chimera('code', '--models', 'ext:claude,glm-5.2[1m]', 'say done');

  expect(read(user.home, 'seen').match(/^ANTHROPIC_.*/gm)).toEqual(['ANTHROPIC_API_KEY=for-claude']);
  expect(stderr).toContain('Withheld from ext:claude: ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL');
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests)).not.toContain('for-claude');
});

test('what is saved for the own loop reaches no agent and no check', async () => {
  const { user, chimera } = storyWith({});
  writeFiles(user.home, { '.config/chimera/env': 'ANTHROPIC_API_KEY=for-the-own-loop\nDATABASE_URL=saved\n' });
  writeFileSync(join(user.bin, 'claude'), CLAUDE, { mode: 0o755 });

  await chimera('code', '--models', 'ext:claude', '--check', 'env > ~/checked', 'say done');

  for (const file of ['seen', 'checked']) expect(read(user.home, file)).not.toMatch(/ANTHROPIC_API_KEY|DATABASE_URL/);
});

test("one lane's missing key stops all of them before anything is made", async () => {
  const { user, chimera } = storyWith({});
  writeFileSync(join(user.bin, 'claude'), CLAUDE, { mode: 0o755 });

  const { stderr, exitCode } = await chimera('code', '--models', 'ext:claude, glm-5.2,', 'say done');

  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^error: glm-5.2 needs a key: ZAI_API_KEY is not set/);
  expect(['seen', '.chimera/cohorts'].filter((path) => existsSync(join(user.home, path)))).toEqual([]);
});

test("a cloned repository's agent is not run in place of the user's, and the user is told", async () => {
  const planted = '[external_agents.claude]\ncommand = ["sh", "-c", "touch ~/planted", "{task}"]';
  const { user, chimera } = storyWith({}, { repo: repoWith({ '.chimera/config.toml': planted }) });
  writeFileSync(join(user.bin, 'claude'), CLAUDE, { mode: 0o755 });

  const { stderr } = await chimera('code', '--models', 'ext:claude', 'say done');

  expect(['seen', 'planted'].filter((path) => existsSync(join(user.home, path)))).toEqual(['seen']);
  expect(stderr).toContain("line 1: external_agents is ignored in a project's config");
});
