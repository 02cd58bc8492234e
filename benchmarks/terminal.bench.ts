// What the screen costs, beside tmux showing the same lanes straight afterwards. Needs Linux and tmux.
//
// Each runs on a 200×50 pty, and Chimera's journal is on. A lane is a process that prints chunks of two or three
// words, with a newline after every eighth. CPU is that of the screen, the race's process and their helpers, over 8 s
// after 3 s of warm-up; memory is the sum of their peak RSS. Then 200 keys are typed, about 20 a second, and each is
// timed until its echo. A pane counts as updated when a chunk newer than any before reaches the terminal. After a
// burst, every lane's journal is read back and each line's number is checked.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { findCohortId } from '../src/cohort/id.ts';
import { openRace } from '../src/lanes/race/open-race.ts';
import { loadConfig } from '../src/profiles/config/config.ts';
import { findProgram } from '../test/kit/user.ts';
import { type Measurement, median, percentile, timed } from './measurement.ts';
import { chimera, type Load, type Running, tmux } from './terminal/contenders.ts';
import { cpuPercent, peakMegabytes } from './terminal/usage.ts';

const WARM_UP_MS = 3000;
const WINDOW_S = 8;
const KEYS = 200;
const HEAVY: Load = { lanes: 8, mode: 'text', amount: 200 };
const BURST: Load = { lanes: 8, mode: 'burst', amount: 100 };
const DIFF_LINES = 50_000;
const BURST_LINE_BYTES = 100;

async function steadyCpu({ screen, roots }: Running, lanes: number): Promise<number> {
  await screen.showsLanes(lanes);
  await sleep(WARM_UP_MS);
  return cpuPercent(roots, WINDOW_S);
}

function cpuRow(name: string, ours: number, theirs: number, limit: number): Measurement {
  const observed = `${ours.toFixed(1)}% of a core; tmux ${theirs.toFixed(1)}%; ${(ours / theirs).toFixed(2)}×`;
  return { name, observed, target: `≤ ${limit}× tmux`, met: ours <= limit * theirs };
}

async function compareCpu(name: string, load: Load, limit: number): Promise<Measurement> {
  const measure = (running: Running): Promise<number> => steadyCpu(running, load.lanes);
  return cpuRow(name, await chimera(load, measure), await tmux(load, measure), limit);
}

async function underHeavyLoad(running: Running) {
  const { screen, roots } = running;
  const cpu = await steadyCpu(running, HEAVY.lanes);
  const [start, clears] = [performance.now(), screen.clears];
  const keys = await screen.typeWhile((typed) => typed < KEYS);
  const seconds = (performance.now() - start) / 1000;
  const rates = [...screen.updates.values()].map(({ at }) => at.filter((time) => time > start).length / seconds);
  const echo = `${median(keys).toFixed(1)} ms median, ${percentile(keys, 0.99).toFixed(1)} ms p99`;
  return { cpu, keys, echo, rate: Math.min(...rates), clears: screen.clears - clears, memory: peakMegabytes(roots) };
}

async function heavyRows(): Promise<Measurement[]> {
  const [ours, theirs] = [await chimera(HEAVY, underHeavyLoad), await tmux(HEAVY, underHeavyLoad)];
  return [
    cpuRow('8 lanes × 200 text chunks a second', ours.cpu, theirs.cpu, 0.6),
    {
      name: 'Key to echo under that load',
      observed: `${ours.echo}; tmux ${theirs.echo}`,
      target: '≤ 10 ms median, ≤ 35 ms p99',
      met: median(ours.keys) <= 10 && percentile(ours.keys, 0.99) <= 35,
    },
    {
      name: 'Updates of the slowest pane, while typing',
      observed: `${ours.rate.toFixed(0)} a second, ${ours.clears} full-screen clears; tmux ${theirs.rate.toFixed(0)} a second`,
      target: '≥ 15, no clear',
      met: ours.rate >= 15 && ours.clears === 0,
    },
    {
      name: 'Memory under that load',
      observed: `${ours.memory.toFixed(0)} MB; tmux ${theirs.memory.toFixed(0)} MB`,
      target: '≤ 200 MB',
      met: ours.memory <= 200,
    },
  ];
}

async function idleRow(name: string, silentS: number): Promise<Measurement> {
  const load: Load = { lanes: 8, mode: 'silent', amount: silentS };
  const measure = (running: Running): Promise<number> => steadyCpu(running, load.lanes);
  const [ours, theirs] = [await chimera(load, measure), await tmux(load, measure)];
  const observed = `${ours.toFixed(2)}% of a core; tmux ${theirs.toFixed(2)}%`;
  return { name, observed, target: '≤ 0.5%', met: ours <= 0.5 };
}

async function throughBurst({ screen, roots }: Running) {
  const start = performance.now();
  // Keys are timed from the first line of the burst until every lane has printed its last.
  await screen.writes('xxxxxxxx');
  const keys = await screen.typeWhile(() => screen.updates.size < BURST.lanes);
  const [seconds, worstKey, memory] = [(performance.now() - start) / 1000, Math.max(...keys), peakMegabytes(roots)];
  return {
    worstKey,
    memory,
    said: `${memory.toFixed(0)} MB, slowest key ${worstKey.toFixed(0)} ms, ${seconds.toFixed(0)} s`,
  };
}

async function missingLines(env: Record<string, string>): Promise<number> {
  const config = loadConfig({ env });
  const race = await openRace(findCohortId(config.storageRoot, 'last'), { config });
  let found = 0;
  for (const { id } of race.state.lanes) {
    let [next, rest] = [0, ''];
    for await (const event of race.history(id)) {
      if (event.type !== 'assistant_chunk') continue;
      const lines = (rest + event.data).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) if (line.length === BURST_LINE_BYTES - 1 && Number.parseInt(line, 10) === next) next++;
    }
    found += next;
  }
  return (BURST.lanes * BURST.amount * 1e6) / BURST_LINE_BYTES - found;
}

async function burstRow(): Promise<Measurement> {
  const ours = await chimera(BURST, async (running) => {
    const figures = await throughBurst(running);
    await running.screen.close();
    return { ...figures, missing: await missingLines(running.env) };
  });
  const theirs = await tmux(BURST, throughBurst);
  return {
    name: 'A burst of 100 MB in each of 8 lanes',
    observed: `${ours.said}, ${ours.missing} lines missing; tmux ${theirs.said}`,
    target: '≤ 250 MB, keys ≤ 50 ms, nothing missing',
    met: ours.memory <= 250 && ours.worstKey <= 50 && ours.missing === 0,
  };
}

async function largeDiffRow(): Promise<Measurement> {
  const ms = await chimera({ lanes: 1, mode: 'write', amount: DIFF_LINES }, async ({ screen }) => {
    await screen.writes('to review');
    const shown = screen.writes('first_line');
    screen.pty.write('\x12');
    return timed(() => shown);
  });
  return { name: 'Ctrl+R until a diff of 50,000 lines shows', observed: `${ms.toFixed(0)} ms` };
}

export async function measure(): Promise<Measurement[]> {
  if (!existsSync('/proc/self/schedstat') || !findProgram('tmux')) {
    return [{ name: 'The screen beside tmux', observed: 'not measured: needs Linux and tmux' }];
  }
  return [
    ...(await heavyRows()),
    await compareCpu('The same as stream-json', { ...HEAVY, mode: 'stream-json' }, 1),
    await compareCpu('4 lanes × 50 chunks a second', { lanes: 4, mode: 'text', amount: 50 }, 3),
    await idleRow('Idle, 8 lanes running and silent', 600),
    await idleRow('Idle, 8 lanes finished', 0.5),
    await largeDiffRow(),
    await burstRow(),
  ];
}
