// docs/recipes.md: each recipe's settings are saved, and its commands run in a real shell.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageRoot } from '#root';
import { agentsConfig, writes } from '../kit/agents.ts';
import { type Files, folderWith, read, writeFiles } from '../kit/files.ts';
import { githubFor } from '../kit/github.ts';
import { linkedInstall } from '../kit/guide.ts';
import { needs } from '../kit/needs.ts';
import { repoWith } from '../kit/repo.ts';
import { newUser } from '../kit/user.ts';

const RECIPES = read(packageRoot, 'docs/recipes.md').split('\n## ');
const AGENTS = { claude: writes({ 'answer.txt': '41\n' }), codex: writes({ 'answer.txt': '42\n' }) };

const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
/** Claude Code starts the command that follows `--`, and speaks to it on stdin. */
const CLAUDE = `#!/bin/sh
until [ "$1" = -- ]; do shift; done; shift
{
  echo '${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: HELLO })}'
  until [ -s reply ]; do sleep 0.1; done
} | "$@" > reply
cat reply`;

const project = (scripts: object, files: Files = {}): string =>
  repoWith({ 'answer.txt': '0\n', 'package.json': JSON.stringify({ scripts }), ...files });

async function follow(title: string, repo: string, programs: string[] = [], env = {}): Promise<string> {
  const recipe = RECIPES.find((section) => section.startsWith(title)) ?? '';
  const block = (language: string): string => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(recipe)?.[1] ?? '';
  const user = newUser({ config: agentsConfig(AGENTS), programs, env });
  writeFiles(repo, { '.chimera/config.toml': block('toml') });
  writeFileSync(join(user.bin, 'claude'), CLAUDE, { mode: 0o755 });
  const options = { cwd: repo, env: { ...user.env, PATH: `${linkedInstall()}/bin:${user.bin}` }, extendEnv: false };
  return (await execa('bash', ['-ec', block('sh')], { ...options, stdin: 'ignore' })).stdout;
}

test('in CI', async (context) => {
  needs(context, 'gh');
  const [repo, summary] = [project({ test: 'grep 42 answer.txt' }), join(folderWith(), 'summary.md')];
  const { env, pulls } = await githubFor(repo);

  await follow('In CI', repo, ['gh'], { ...env, TASK: 'Find the answer', GITHUB_STEP_SUMMARY: summary });

  expect(pulls).toMatchObject([{ title: 'Find the answer', draft: true }]);
  expect(read(summary)).toContain('Winner: B');
});

test('from Claude Code', async () => {
  expect(JSON.parse(await follow('From Claude Code', project({}))).result.serverInfo.name).toBe('chimera');
});

test('a build', async () => {
  const scripts = { build: 'mkdir -p dist && cp answer.txt dist', test: 'grep -f .env.test dist/answer.txt' };
  const repo = project(scripts, { '.gitignore': 'dist\n.env.test\n', '.env.test': '42\n' });

  expect(await follow('A project that needs a build', repo)).toContain('Winner: B');
});

test('a database', async (context) => {
  needs(context, 'redis-server');
  const ask = 'redis-cli -u $REDIS_URL';
  const repo = project({
    test: `until ${ask} ping; do sleep 0.1; done; ${ask} incrby n $(cat answer.txt) | grep -x 42`,
  });

  expect(await follow('A project that needs a database', repo, ['redis-server', 'redis-cli'])).toContain('Winner: B');
});

test('a virtual environment', async (context) => {
  needs(context, 'pytest');
  const repo = repoWith({
    '.gitignore': '.venv\n',
    'pyproject.toml': '[tool.pytest.ini_options]\n',
    'answer.txt': '0\n',
    'test_answer.py': "import wanted\n\ndef test_answer():\n    assert open('answer.txt').read() == wanted.TEXT\n",
  });
  await execa('/usr/bin/python3', ['-m', 'venv', '--without-pip', '--system-site-packages', '.venv'], { cwd: repo });
  const packages = await execa('.venv/bin/python', ['-c', 'import site; print(site.getsitepackages()[0])'], {
    cwd: repo,
  });
  writeFiles(packages.stdout, { 'wanted.py': "TEXT = '42\\n'\n" });

  expect(await follow('A Python project', repo)).toContain('Winner: B');
});
