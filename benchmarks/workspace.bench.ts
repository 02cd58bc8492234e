// What it costs to make lanes, and how that grows with the repository.
//
// The repository is packed, as a clone is, and holds source files of about 3 KB, twenty to a folder. "Four lanes
// ready" runs from opening the project to four folders with working repositories, the snapshot included. Its peer is
// four `git worktree add` in a row, in the same repository and round. The first race has an empty storage root; the
// next follows a race in which each lane, and then the user, changed ten files. Each figure is the median of five.
//
// The growth rows run in a new process for each size. Memory is that process's peak RSS, and leaves out git's.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { beginTurn } from '../src/workspace/in-place-turn.ts';
import { land } from '../src/workspace/land.ts';
import { LaneFolder } from '../src/workspace/lane-folder.ts';
import { Project } from '../src/workspace/project.ts';
import { undo } from '../src/workspace/undo.ts';
import { CHIMERA, newUser } from '../test/kit/user.ts';
import { type Measurement, median, timed } from './measurement.ts';
import { Watched } from './terminal/watched.ts';

const USUAL = 5000;
const ROUNDS = 5;
const TYPING_MS = 5000;
const LANES = ['A', 'B', 'C', 'D'];

const git = (cwd: string, ...args: string[]): Buffer =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], { cwd });
const fileAt = (number: number): string => `p${Math.floor(number / 400)}/m${Math.floor(number / 20)}/f${number}.js`;

function makeRepository(dir: string, files: number): string {
  for (let number = 0; number < files; number++) {
    const line = (_: unknown, row: number): string =>
      `export const v${row} = compute(${number}, "${Math.sin(number * 60 + row).toString(36)}");\n`;
    mkdirSync(dirname(join(dir, fileAt(number))), { recursive: true });
    writeFileSync(join(dir, fileAt(number)), Array.from({ length: 60 }, line).join(''));
  }
  git(dir, 'init', '-q');
  git(dir, 'add', '-A');
  git(dir, '-c', 'gc.auto=0', 'commit', '-qm', 'first');
  git(dir, 'gc', '-q');
  return dir;
}

function editTen(dir: string, from: number): void {
  for (let number = from; number < from + 10; number++) appendFileSync(join(dir, fileAt(number)), '// edited\n');
}

async function startRace(repo: string, storage: string) {
  const project = await Project.open(repo, storage);
  const base = await project.snapshot();
  const lanes = LANES.map((id) => LaneFolder.create(project, { path: join(storage, 'lanes', id), base, copy: [] }));
  return { project, base, lanes: await Promise.all(lanes) };
}

/** Times two races in a row, and leaves the second one open. */
async function twoRaces(repo: string, storage: string) {
  const start = performance.now();
  const { lanes } = await startRace(repo, storage);
  const first = performance.now() - start;
  // Git reads again any file written in the same second as its index. No real race is that short.
  await setTimeout(1100);
  for (const [number, lane] of lanes.entries()) {
    editTen(lane.path, number * 10);
    await lane.snapshot();
    await lane.retire();
  }
  editTen(repo, 100);
  git(repo, '-c', 'gc.auto=0', 'commit', '-qam', 'next');
  await setTimeout(1100);
  const restart = performance.now();
  const race = await startRace(repo, storage);
  return { first, next: performance.now() - restart, ...race };
}

/** A first race on the real screen. Each agent only touches a file, whose time says when it started. */
async function afterTyping(repo: string): Promise<number> {
  const agent = { command: ['sh', '-c', 'touch "$HOME/$CHIMERA_LANE"', '{task}'], protocol: 'text' };
  const user = newUser({ config: stringify({ external_agents: { agent } }) });
  const args = ['race', '--no-check', '--models', LANES.map(() => 'ext:agent').join()];
  const screen = new Watched([process.execPath, CHIMERA, ...args], repo, user.env);
  try {
    await screen.writes('Type a task');
    const typedAt = Date.now() + TYPING_MS;
    await screen.typeWhile(() => Date.now() < typedAt);
    const [ended, enteredAt] = [screen.writes('to review'), Date.now()];
    screen.pty.write('\r');
    await ended;
    return Math.max(...LANES.map((lane) => statSync(join(user.home, lane)).mtimeMs)) - enteredAt;
  } finally {
    await screen.close();
    for (const folder of [user.home, user.bin]) rmSync(folder, { recursive: true });
  }
}

async function againstWorktrees(box: string): Promise<Measurement[]> {
  const repo = makeRepository(join(box, 'repo'), USUAL);
  const rounds: { peer: number; first: number; next: number; typed: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const worktree = (id: string): Buffer => git(repo, 'worktree', 'add', '-q', '--detach', join(box, `${round}${id}`));
    const peer = await timed(() => LANES.map(worktree));
    rounds.push({ peer, typed: await afterTyping(repo), ...(await twoRaces(repo, join(box, `storage${round}`))) });
  }
  const peer = median(rounds.map((round) => round.peer));
  const row = (name: string, ms: number, limit: number): Measurement => ({
    name,
    observed: `${ms.toFixed(0)} ms, ${(ms / peer).toFixed(2)}× four serial \`git worktree add\` (${peer.toFixed(0)} ms)`,
    target: `≤ ${limit}×`,
    met: ms / peer <= limit,
  });
  return [
    row('Four lanes ready on 5,000 files', median(rounds.map((round) => round.first)), 0.7),
    row('The same, for the next race', median(rounds.map((round) => round.next)), 0.2),
    row(
      "Enter to the last agent's start, after five seconds of typing",
      median(rounds.map((round) => round.typed)),
      0.1,
    ),
  ];
}

async function costsAt(box: string, files: number): Promise<Record<string, number>> {
  const repo = makeRepository(join(box, 'repo'), files);
  const { first, next, project, base, lanes } = await twoRaces(repo, join(box, 'storage'));
  const [lane] = lanes as [LaneFolder];
  editTen(lane.path, 200);
  const snapshot = await timed(() => lane.snapshot());
  const tree = await lane.snapshot();
  const turn = async (): Promise<unknown> => (await beginTurn(project, 'bench')).finish();
  return {
    'Four lanes ready, ms': first,
    'Four lanes for the next race, ms': next,
    "A lane's snapshot, ms": snapshot,
    'Landing ten files, ms': await timed(() => land(project, { source: 'bench/A', base, tree })),
    'Undoing that, ms': await timed(() => undo(project)),
    'Both snapshots of an in-place turn, ms': await timed(turn),
    'Peak memory, MB': process.resourceUsage().maxRSS / 1024,
  };
}

function growth(): Measurement[] {
  const measureAt = (files: number): Record<string, number> =>
    JSON.parse(String(execFileSync(process.execPath, [...process.execArgv, import.meta.filename, `${files}`])));
  const [usual, large] = [measureAt(USUAL), measureAt(10 * USUAL)];
  return Object.entries(usual).map(([name, small]) => {
    const big = large[name] ?? Number.NaN;
    const observed = `${small.toFixed(0)} at 5,000 files, ${big.toFixed(0)} at 50,000 (${(big / small).toFixed(1)}×)`;
    return { name, observed, target: '≤ 10×', met: big / small <= 10 };
  });
}

async function inBox<T>(work: (box: string) => Promise<T>): Promise<T> {
  const box = realpathSync(mkdtempSync(join(tmpdir(), 'chimera-bench-')));
  try {
    return await work(box);
  } finally {
    rmSync(box, { recursive: true, force: true });
  }
}

export async function measure(): Promise<Measurement[]> {
  return [...(await inBox(againstWorktrees)), ...growth()];
}

if (process.argv[1] === import.meta.filename) {
  console.log(JSON.stringify(await inBox((box) => costsAt(box, Number(process.argv[2])))));
}
