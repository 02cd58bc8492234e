// One real race: a SWE-bench Verified task on sympy, with four published patches as its lanes.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { quote } from 'shlex';
import { stringify } from 'smol-toml';
import type { Report } from '../../src/index.ts';
import { folderWith, writeFiles } from '../../test/kit/files.ts';
import { git } from '../../test/kit/repo.ts';
import { newUser } from '../../test/kit/user.ts';

const PATCHES_COMMIT = '928b9e0';
const TASKS_BLOB = 'e0b7d2b5';
const PYTEST_USAGE_ERROR = 4;

export interface RealRace {
  id: string;
  base: string;
  check: string;
  /** `right` is the benchmark's published result for that submission. */
  lanes: { submission: string; right: boolean }[];
}

export const RACES: RealRace[] = readFileSync(join(import.meta.dirname, 'races.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export interface Replay {
  repo: string;
  home: string;
  env: Record<string, string>;
  /** Holds one file for each time that pytest ran to its end. */
  runs: string;
  args: string[];
  task: string;
  remove(): void;
}

/** The published files hold rows as an array, as an object by id, or one a line. */
async function publishedRow(clone: string, blob: string, id: string): Promise<Record<string, string>> {
  const { stdout } = await execa('git', ['-C', clone, 'cat-file', '-p', blob]);
  let rows: Record<string, Record<string, string>> | Record<string, string>[];
  try {
    rows = JSON.parse(stdout);
  } catch {
    rows = stdout.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  }
  const row = Array.isArray(rows) ? rows.find(({ instance_id }) => instance_id === id) : rows[id];
  if (!row) throw new Error(`${blob} of ${clone} has no row for ${id}`);
  return row;
}

/** A `python` that records the exit status and the CPU time of each pytest run. */
function recordingPython(python: string, runs: string): string {
  return `#!/bin/bash
case "$*" in *pytest*) ;; *) exec ${quote(python)} "$@" ;; esac
${quote(python)} "$@"
status=$?
{ echo $status; times; } > ${quote(runs)}/$$-$RANDOM
exit $status
`;
}

/** `sources` is laid out as docs/performance.md says. `examiner` is a shell script for the profile `ext:examiner`. */
export async function prepareReplay(race: RealRace, sources: string, examiner: string): Promise<Replay> {
  const [repo, scratch, runs] = [folderWith(), folderWith(), folderWith()];
  git(repo, 'init', '-q');
  const objects = git(join(sources, 'sympy'), 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
  writeFiles(repo, { '.git/objects/info/alternates': `${objects}\n` });
  git(repo, 'checkout', '-qB', 'main', race.base);

  const profile = (script: string): object => ({ command: ['sh', '-c', script, 'sh', '{task}'], protocol: 'text' });
  const profiles: Record<string, object> = { examiner: profile(examiner) };
  for (const [index, { submission }] of race.lanes.entries()) {
    const blob = `${PATCHES_COMMIT}:agents_solution/${submission}.jsonl`;
    const row = await publishedRow(join(sources, 'swe-bench-results'), blob, race.id);
    writeFiles(scratch, { [`${index}.patch`]: `${row.model_patch?.replace(/\n+$/, '')}\n` });
    const patch = quote(join(scratch, `${index}.patch`));
    profiles[`lane${index}`] = profile(
      `git apply ${patch} || patch --batch --fuzz=5 --no-backup-if-mismatch -p1 -i ${patch}`,
    );
  }

  const python = join(sources, 'python', 'bin');
  const user = newUser({
    config: stringify({ external_agents: profiles }),
    programs: ['patch', 'timeout', 'mktemp'],
  });
  writeFiles(user.bin, { python: recordingPython(join(python, 'python'), runs) });
  await execa('chmod', ['+x', join(user.bin, 'python')]);
  const models = race.lanes.map((_, index) => `ext:lane${index}`).join();
  const { problem_statement = '' } = await publishedRow(join(sources, 'mcp-the-force-swebench'), TASKS_BLOB, race.id);
  return {
    repo,
    home: user.home,
    env: { ...user.env, PATH: [user.bin, python].join(delimiter) },
    runs,
    args: ['code', '--models', models, '--check', race.check, '-p', '-'],
    task: problem_statement,
    remove() {
      for (const folder of [repo, scratch, runs, user.home, user.bin]) rmSync(folder, { recursive: true });
    },
  };
}

export async function reportOf(chimera: string, { repo, env, task }: Replay, args: string[]): Promise<Report> {
  const options = { cwd: repo, env, extendEnv: false, reject: false, input: task };
  const { stdout, stderr } = await execa(process.execPath, [chimera, ...args, '--json'], options);
  if (!stdout) throw new Error(`chimera ${args[0]} gave no report: ${stderr}`);
  return JSON.parse(stdout);
}

export interface CheckCost {
  runs: number;
  usageErrors: number;
  cpuSeconds: number;
}

export function checkCost({ runs }: Pick<Replay, 'runs'>): CheckCost {
  const records = readdirSync(runs).map((name) => readFileSync(join(runs, name), 'utf8'));
  const times = [...records.join('').matchAll(/(\d+)m([\d.]+)s/g)];
  return {
    runs: records.length,
    usageErrors: records.filter((record) => Number.parseInt(record, 10) === PYTEST_USAGE_ERROR).length,
    cpuSeconds: times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
  };
}
