import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Report } from '../../src/lanes/results/report.ts';
import { listProcesses } from '../../src/process/tree/process-table.ts';
import { BUILT_IN_AGENTS } from '../../src/profiles/agents/built-in-agents.ts';
import type { ModelRequest, ModelServer, Scripts } from '../../test/kit/model-server.ts';
import { CHIMERA } from '../../test/kit/user.ts';

export interface Scenario {
  name: string;
  /** Throws if something does not hold. */
  run(model: ModelServer): Promise<void>;
}

export const AGENTS = Object.keys(BUILT_IN_AGENTS);

const writesAndCopies = (name: string): Scripts[string] => [
  { think: 'A small file will do.', say: 'Writing it.', write: { path: `${name}.txt`, content: `${name}\n` } },
  { shell: `node -e "fs.copyFileSync('${name}.txt', '${name}.copy')"` },
  { say: `${name} done` },
];

export const QUESTION = 'Should it throw, or return Infinity?';
const options = ['Throw', 'Infinity'].map((label) => ({ label, description: `${label} on zero` }));
const questions = [{ question: QUESTION, header: 'Zero', multiSelect: false, options }];
/** A model that was let go on after its question would guess. */
const GUESS = { write: { path: 'guess.txt', content: 'a guess\n' } };

/** A task chooses one with a tag such as [mock:first]. */
export const SCRIPTS: Scripts = {
  first: writesAndCopies('first'),
  second: writesAndCopies('second'),
  third: writesAndCopies('third'),
  mess: [{ write: { path: 'new/note.txt', content: 'new\n' } }, { shell: 'sh mess.sh' }, { say: 'made a mess' }],
  rules: [
    { tool: { name: 'mcp__notes__lookup' } },
    { shell: 'touch forbidden' },
    { shell: 'ls missing' },
    { write: { path: '.npmrc', content: 'fund=false\n' } },
  ],
  listen: [{ shell: 'node listen.cjs' }],
  ask: [{ say: `${QUESTION}\n- Throw\n- Infinity` }],
  'ask-claude': [{ tool: { name: 'AskUserQuestion', input: { questions } } }, GUESS],
  'ask-qwen': [{ tool: { name: 'ask_user_question', input: { questions } } }, GUESS],
  'ask-codex': [
    {
      tool: {
        name: 'request_user_input_async',
        input: { questions: [{ title: QUESTION, options: ['Throw', 'Infinity'] }] },
      },
    },
  ],
  wait: [{ shell: 'sh wait.sh' }, { say: 'waited' }],
  'glm-plus': [{ write: { path: 'sign.sh', content: 'echo plus\n' } }],
  'glm-minus': [{ write: { path: 'sign.sh', content: 'echo minus\n' } }],
  // The examiner's brief is the one task with no tag. Its probe passes only if it could run a candidate.
  '*': [
    { shell: 'for n in 1 2; do (cd candidates/$n && sh sign.sh); done | grep minus > probes/wanted' },
    { write: { path: 'probes/sign.sh', content: 'sh sign.sh; sh sign.sh | grep -qxf "$PROBES/wanted"\n' } },
    { say: 'wrote one probe' },
  ],
  steered: [{ say: 'changed course' }, { say: 'changed course' }],
};

export async function chimera(cwd: string, ...args: string[]): Promise<string> {
  const { stdout } = await execa(process.execPath, [CHIMERA, ...args], { cwd, input: '' });
  return stdout;
}

export async function report(cwd: string, ...args: string[]): Promise<Report> {
  const command = [CHIMERA, 'code', '--json', '--no-check', ...args];
  // A race in which no lane changed anything ends with status 1.
  const { stdout, stderr } = await execa(process.execPath, command, { cwd, input: '', reject: false });
  assert(stdout.startsWith('{'), stderr);
  return JSON.parse(stdout);
}

/** The requests of the agent's main loop during `work`, without those for a title or a route. */
export async function requestsOf(model: ModelServer, work: () => Promise<unknown>): Promise<ModelRequest[]> {
  const before = model.requests.length;
  await work();
  return model.requests.slice(before).filter(({ tools, replySchema }) => tools.length > 3 && !replySchema);
}

export async function until(holds: () => boolean | Promise<boolean>, seconds: number): Promise<boolean> {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(50)) if (await holds()) return true;
  return false;
}

/** The box has its own process table, so whatever is in it but this script, tsx and its watchdog was left behind. */
export async function leftBehind(): Promise<string[]> {
  const others = (await listProcesses('proc')).filter(({ pid }) => pid !== 1 && pid !== process.pid);
  return others.flatMap(({ pid, parent }) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return parent === process.pid && /esbuild|watchdog\.sh/.test(command) ? [] : [command];
    } catch {
      return [];
    }
  });
}

export async function expectNothingLeft(): Promise<void> {
  await until(async () => (await leftBehind()).length === 0, 5);
  assert.deepEqual(await leftBehind(), [], 'processes were left running');
}
