// One user's projects, agents and model. A release is recorded in this world, and today's program is run in a new one.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { packageRoot } from '#root';
import { agentsConfig, type StandIn, standIn, writes } from '../kit/agents.ts';
import { type Files, writeFiles } from '../kit/files.ts';
import { type ModelServer, type Scripts, startModel } from '../kit/model-server.ts';
import { newUser, type User } from '../kit/user.ts';

export const LANES = 'ext:up,glm-5.2';
export const CHECK = 'node --test';
export const BASE_CODE = 'module.exports = () => 0;\n';
export const UP_CODE = 'module.exports = (n) => Math.ceil(n / 2);\n';
export const DOWN_CODE = 'module.exports = (n) => Math.floor(n / 2);\n';

const testOf = (name: string, given: number, wanted: number): string =>
  `require('node:test')('${name}', () => require('node:assert').equal(require('./half.js')(${given}), ${wanted}));\n`;

const PROJECTS = {
  halves: { 'half.js': BASE_CODE, 'zero.test.js': testOf('zero', 0, 0) },
  notes: { 'list.txt': 'milk\n', '.chimera/config.toml': '[race]\ncheck = "grep -q milk list.txt"\n' },
  answers: { 'answer.txt': '0\n' },
};

const SCRIPTS: Scripts = {
  halve: [
    { think: 'Down is usual.', write: { path: 'half.js', content: DOWN_CODE } },
    { write: { path: 'down.test.js', content: testOf('rounds down', 3, 1) } },
    { say: 'Halved, rounding down.' },
  ],
  explain: [{ write: { path: 'WHY.md', content: 'Down, as integer division does.\n' } }, { say: 'Explained.' }],
  bread: [{ say: 'Adding it.', write: { path: 'bread.txt', content: 'rye\n' } }, { say: 'Bread is on the list.' }],
  refuse: [{ status: 401 }],
  '*': [{ say: 'Still here.' }],
};

export interface World {
  /** The checkout whose program runs. */
  checkout: string;
  user: User;
  model: ModelServer;
  /** `up` races against the own loop, and `shopper` takes turns in a conversation. Both speak ACP. */
  agents: Record<'up' | 'shopper', StandIn>;
  projects: Record<keyof typeof PROJECTS, string>;
  /** What the command prints. It must succeed. */
  chimera(cwd: string, ...args: string[]): Promise<string>;
}

/** The commit has the same id in every world, because stored races and benches name it. */
function createProject(dir: string, files: Files): string {
  const date = '2026-01-01T00:00:00Z';
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  writeFiles(dir, files);
  for (const args of ['init -q -b main', 'add -A', 'commit -q -m first']) {
    execFileSync('git', [...identity, ...args.split(' ')], { cwd: dir, env });
  }
  return dir;
}

function createAgents(home: string): World['agents'] {
  const halve = writes({ 'half.js': UP_CODE, 'up.test.js': testOf('rounds up', 3, 2) });
  return {
    up: standIn({
      protocol: 'acp',
      steering: true,
      when: {
        slowly: [{ say: 'Reading first.' }, { waitFor: join(home, 'go-on') }, ...halve],
        halve,
        explain: writes({ 'WHY.md': 'Up, so that nothing is lost.\n' }),
      },
      steps: [{ shell: 'cp half.js copy.js' }],
    }),
    shopper: standIn({
      protocol: 'acp',
      when: {
        'once more': [{ say: 'Still shopping.' }],
        'add eggs': [{ think: 'At the end.' }, ...writes({ 'list.txt': 'milk\neggs\n' })],
        'add tea': writes({ 'tea.txt': 'green\n' }),
      },
    }),
  };
}

export async function createWorld(checkout = packageRoot): Promise<World> {
  const model = await startModel(SCRIPTS);
  const { home, bin, env } = newUser({ env: model.env });
  const run: User['run'] = (cwd, args, options) =>
    execa(process.execPath, [join(checkout, 'bin', 'chimera.js'), ...args], {
      cwd,
      env: { ...env, ...options?.env },
      extendEnv: false,
      reject: false,
      input: '',
    });
  const agents = createAgents(home);
  const benched = { right: writes({ 'answer.txt': '42\n' }), wrong: writes({ 'answer.txt': '41\n' }) };
  const task = ['one', 'two'].map((name) => ({
    name,
    repo: '../answers',
    prompt: `answer ${name}`,
    check: 'for t in test/*.sh; do sh $t || exit 1; done',
    hidden_tests: 'hidden',
  }));
  writeFiles(home, {
    '.chimera/config.toml': agentsConfig({ ...agents, ...benched }),
    'suite/suite.toml': stringify({ task }),
    'suite/hidden/test/answer.test.sh': 'grep -q 42 answer.txt\n',
  });
  const project = (name: keyof typeof PROJECTS): string => createProject(join(home, name), PROJECTS[name]);
  return {
    checkout,
    user: { home, bin, env, run },
    model,
    agents,
    projects: { halves: project('halves'), notes: project('notes'), answers: project('answers') },
    async chimera(cwd, ...args) {
      const { exitCode, stdout, stderr } = await run(cwd, args);
      if (exitCode !== 0) throw new Error(`chimera ${args.join(' ')} exited with ${exitCode}:\n${stdout}\n${stderr}`);
      return stdout;
    },
  };
}
