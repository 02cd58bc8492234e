import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Report } from '../../src/lanes/results/report.ts';
import { listProcesses } from '../../src/process/tree/process-table.ts';
import { BUILT_IN_AGENTS } from '../../src/profiles/agents/built-in-agents.ts';
import type { ModelServer, Scripts } from '../../test/kit/model-server.ts';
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

/** A task chooses one with a tag such as [mock:first]. */
export const SCRIPTS: Scripts = {
  first: writesAndCopies('first'),
  second: writesAndCopies('second'),
  third: writesAndCopies('third'),
  mess: [{ write: { path: 'new/note.txt', content: 'new\n' } }, { shell: 'sh mess.sh' }, { say: 'made a mess' }],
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
  return JSON.parse(await chimera(cwd, 'code', '--json', '--no-check', ...args));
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
