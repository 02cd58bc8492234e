// Throughput: real `chimera worker` processes, each with a HOME of its own, race a scripted agent that waits ten
// seconds and writes a file. Each worker gets three races. The time is the coordinator's, from start to table.
//
// Memory: the peak RSS of the real coordinator, which packs every task and imports every cohort. So that 1,000 races
// fit in minutes, a stand-in answers the jobs with one real cohort under ever new ids.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import { unzipSync, zipSync } from 'fflate';
import { Redis } from 'ioredis';
import type { BenchReport } from '../src/bench/bench-report.ts';
import type { PlannedRace } from '../src/bench/planned-race.ts';
import { QUEUE, resultKey } from '../src/bench/queue/connection.ts';
import type { JobResult } from '../src/bench/queue/job-data.ts';
import { agentsConfig } from '../test/kit/agents.ts';
import { answerSuite, RIGHT } from '../test/kit/bench.ts';
import { folderWith, read } from '../test/kit/files.ts';
import { startQueueServer } from '../test/kit/queue-server.ts';
import { findProgram, newUser, type User } from '../test/kit/user.ts';
import { type Measurement, timed } from './measurement.ts';

const WAIT_MS = 10_000;
const RACES_A_WORKER = 3;
const PEAK_HOOK = `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;

async function bench(user: User, cwd: string, races: number, more: string[] = []): Promise<BenchReport> {
  const args = ['bench', answerSuite('one'), '--models', 'ext:agent', '--repeat', String(races), '--json', ...more];
  const { stdout, stderr } = await user.run(cwd, args);
  const report: BenchReport = JSON.parse(stdout || '{}');
  if (report.lanes?.[0]?.passed !== races) throw new Error(`not all of ${races} races passed:\n${stderr}`);
  return report;
}

async function racesAMinute(url: string, count: number): Promise<number> {
  const config = agentsConfig({ agent: [{ delayMs: WAIT_MS }, ...RIGHT] });
  const workers = Array.from({ length: count }, () =>
    newUser({ config }).run(folderWith(), ['worker', '--queue', url]),
  );
  try {
    await Promise.all(workers.map(({ stderr }) => new Promise((ready) => stderr.once('data', ready))));
    const races = count * RACES_A_WORKER;
    return (races * 60_000) / (await timed(() => bench(newUser(), folderWith(), races, ['--queue', url])));
  } finally {
    for (const worker of workers) worker.kill();
    await Promise.all(workers);
  }
}

/** Runs one real race, and gives a function that makes a delivery of it for any order. */
async function recordedRace(): Promise<(order: PlannedRace) => JobResult> {
  const [user, cwd] = [newUser({ config: agentsConfig({ agent: RIGHT }) }), folderWith()];
  const [race] = (await bench(user, cwd, 1)).races;
  await user.run(cwd, ['cohorts', 'export', 'last', 'race.zip']);
  const files = unzipSync(readFileSync(join(cwd, 'race.zip')));
  const manifest = JSON.parse(new TextDecoder().decode(files['manifest.json']));
  return ({ task, repeat }) => {
    const cohort = `20260101-000000-${repeat.toString(16).padStart(4, '0')}`;
    const zip = zipSync({ ...files, 'manifest.json': Buffer.from(JSON.stringify({ ...manifest, cohort_id: cohort })) });
    const finished = { task: task.name, repeat, cohort, runs: race?.runs ?? [] };
    return { format: 1, attempt: { finished }, cohort: Buffer.from(zip).toString('base64') };
  };
}

async function peakMegabytes(url: string, races: number): Promise<number> {
  const deliveryFor = await recordedRace();
  const redis = new Redis(url, { maxRetriesPerRequest: null });
  const answer = ({ data }: { data: PlannedRace }) => redis.set(resultKey(data.id), JSON.stringify(deliveryFor(data)));
  const standIn = new Worker(QUEUE.name, answer, { prefix: QUEUE.prefix, connection: redis });
  try {
    const cwd = folderWith({ 'peak.cjs': PEAK_HOOK });
    const report = await bench(newUser({ env: { NODE_OPTIONS: '--require ./peak.cjs' } }), cwd, races, [
      '--queue',
      url,
    ]);
    if (report.races.some(({ cohort }) => cohort === null)) throw new Error('a cohort was not imported');
    return Number(read(cwd, 'peak')) / 1024;
  } finally {
    await standIn.close();
    redis.disconnect();
  }
}

export async function measure(): Promise<Measurement[]> {
  if (!findProgram('redis-server')) return [{ name: 'The queue', observed: 'not measured: needs redis-server' }];
  const outside = tmpdir();
  process.env.TMPDIR = mkdtempSync(join(outside, 'cq-'));
  const { url, stop } = await startQueueServer();
  try {
    const [one, four] = [await racesAMinute(url, 1), await racesAMinute(url, 4)];
    const [few, many] = [await peakMegabytes(url, 100), await peakMegabytes(url, 1000)];
    return [
      {
        name: 'Four workers against one, on a scripted agent that waits 10 s',
        observed: `${(four / one).toFixed(2)}× (${four.toFixed(1)} and ${one.toFixed(1)} races a minute)`,
        target: '≥ 3.5×',
        met: four / one >= 3.5,
      },
      {
        name: "The coordinator's peak memory at 1,000 races against 100, with a stand-in worker",
        observed: `${(many / few).toFixed(2)}× (${many.toFixed(0)} and ${few.toFixed(0)} MB)`,
        target: 'flat: ≤ 1.15×',
        met: many / few <= 1.15,
      },
    ];
  } finally {
    await stop();
    rmSync(tmpdir(), { recursive: true, force: true });
    process.env.TMPDIR = outside;
  }
}
