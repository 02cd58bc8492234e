// What a race with no terminal costs to come back to, and to leave alone.
//
// Eight scripted lanes print 100 MB into one journal. `chimera attach` is timed on a 200×50 pty until each lane's last
// line is written. It takes turns with the first frame of a new race, 7 times after one warm-up; each figure is a median.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { cohortDir, journalFile } from '../src/cohort/race-files.ts';
import { listProcesses, TABLE_SOURCE } from '../src/process/tree/process-table.ts';
import { repoWith } from '../test/kit/repo.ts';
import { CHIMERA, newUser, type User } from '../test/kit/user.ts';
import { type Measurement, median, timed } from './measurement.ts';
import { Watched } from './terminal/watched.ts';

const RUNS = 7;
const LANES = [...'ABCDEFGH'];
const JOURNAL_MB = 100;
const IDLE_RACES = 10;
const SETTLE_MS = 3000;

const TALKER = [process.execPath, join(import.meta.dirname, 'terminal', 'talker.js')];
const AGENTS = {
  talker: { command: [...TALKER, 'burst', `${JOURNAL_MB / LANES.length}`], protocol: 'text', stdin: true },
  quiet: { command: ['true', '{task}'], protocol: 'text' },
};

async function detachedRace(user: User, repo: string, models: string): Promise<string> {
  const { stdout: id } = await user.run(repo, ['race', '--detach', '--models', models, 'talk']);
  await user.run(repo, ['wait', id]);
  return id;
}

async function attachRow(user: User, repo: string): Promise<Measurement> {
  const models = LANES.map(() => 'ext:talker').join(',');
  const id = await detachedRace(user, repo, models);
  const toShow = async (texts: string[], ...args: string[]): Promise<number> => {
    const screen = new Watched([process.execPath, CHIMERA, ...args], repo, user.env);
    return timed(() => Promise.all(texts.map((text) => screen.writes(text)))).finally(() => screen.close());
  };
  const lastLines = LANES.map((lane) => `#${lane}1 ended`);
  const [frames, attaches]: [number[], number[]] = [[], []];
  for (let run = 0; run <= RUNS; run++) {
    frames.push(await toShow(['Type a task'], 'race', '--models', models));
    attaches.push(await toShow(lastLines, 'attach', id));
  }
  const [frame, attach] = [median(frames.slice(1)), median(attaches.slice(1))];
  const megabytes = statSync(journalFile(cohortDir(join(user.home, '.chimera'), id))).size / 1e6;
  return {
    name: `Attaching to a journal of ${megabytes.toFixed(0)} MB, until its newest text shows`,
    observed: `${attach.toFixed(0)} ms; a first frame ${frame.toFixed(0)} ms; ${(attach / frame).toFixed(2)}×`,
    target: '≤ 2× a first frame',
    met: attach <= 2 * frame,
  };
}

async function idleRow(user: User, repo: string): Promise<Measurement> {
  for (let race = 0; race < IDLE_RACES; race++) await detachedRace(user, repo, 'ext:quiet');
  await sleep(SETTLE_MS);
  const { length } = (await listProcesses(TABLE_SOURCE)).filter(({ marks }) => marks.includes(`HOME=${user.home}`));
  return {
    name: `${IDLE_RACES} detached races, once idle`,
    observed: `${length} processes`,
    target: 'none',
    met: length === 0,
  };
}

export async function measure(): Promise<Measurement[]> {
  const [user, repo] = [newUser({ config: stringify({ external_agents: AGENTS }) }), repoWith()];
  try {
    return [await attachRow(user, repo), await idleRow(user, repo)];
  } finally {
    for (const folder of [user.home, user.bin, repo]) rmSync(folder, { recursive: true });
  }
}
