// How the stored races scale. One real race is copied to 100 and 1,000 cohorts, and its journal is grown to 10 and
// 100 MB of streamed prose. Each figure is the median of three runs of the real command; memory is its peak RSS.
import { appendFileSync, cpSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderWith, read } from '../test/kit/files.ts';
import { newUser, type User } from '../test/kit/user.ts';
import { type Cost, costOfCommand } from './command-cost.ts';
import { type Measurement, median } from './measurement.ts';

async function costOf(user: User, args: string[], cwd = user.home): Promise<Cost> {
  const runs: Cost[] = [];
  for (let run = 0; run < 3; run++) {
    runs.push(await costOfCommand(user, cwd, args));
  }
  return { ms: median(runs.map(({ ms }) => ms)), mb: median(runs.map(({ mb }) => mb)) };
}

function growth(name: string, usual: Cost, tenfold: Cost): Measurement {
  const show = ({ ms, mb }: Cost): string => `${ms.toFixed(0)} ms, ${mb.toFixed(0)} MB`;
  const met = tenfold.ms <= 10 * usual.ms && tenfold.mb <= 10 * usual.mb;
  return { name, observed: `${show(usual)} → ${show(tenfold)}`, target: '≤ 10×', met };
}

export async function measure(): Promise<Measurement[]> {
  const user = newUser({ config: '[external_agents.echo]\ncommand = ["echo", "{task}"]\nprotocol = "text"' });
  const project = folderWith({ 'a.txt': 'a' });
  const { dir, id } = JSON.parse(
    (await user.run(project, ['code', '--models', 'ext:echo,ext:echo', '--json', 'hi'])).stdout,
  );
  let seq: number = JSON.parse(read(dir, 'manifest.json')).journal.seq;
  const journalBytes = statSync(join(dir, 'events.jsonl')).size;
  const chunk = { lane: 'A', type: 'assistant_chunk', data: 'some words '.repeat(40), turn: 1, timestamp: 1 };
  const line = (): string => `${JSON.stringify({ seq: ++seq, ...chunk })}\n`;
  const list = (count: number): Promise<Cost> => {
    for (let n = readdirSync(dirname(dir)).length; n < count; n++) {
      cpSync(dir, join(dirname(dir), `20200101-000000-${String(n).padStart(4, '0')}`), { recursive: true });
    }
    return costOf(user, ['cohorts', '--json']);
  };
  const showAfter = (moreMb: number): Promise<Cost> => {
    const length = (moreMb * 1e6) / JSON.stringify(chunk).length;
    appendFileSync(join(dir, 'events.jsonl'), Array.from({ length }, line).join(''));
    return costOf(user, ['cohorts', 'show', id, '--json']);
  };

  const pruning = async (): Promise<Measurement> => {
    truncateSync(join(dir, 'events.jsonl'), journalBytes);
    await list(2000);
    const race = (): Promise<Cost> => costOf(user, ['code', '--models', 'ext:echo,ext:echo', 'hi'], project);
    const usual = await race();
    appendFileSync(join(user.home, '.chimera', 'config.toml'), '\n[storage.cohorts]\nretain = 50');
    const { ms } = await race();
    return {
      name: 'A race that ends at once, with 2,000 stored races to prune to 50',
      observed: `${ms.toFixed(0)} ms; with none to prune ${usual.ms.toFixed(0)} ms`,
      target: '≤ 250 ms more',
      met: ms <= usual.ms + 250,
    };
  };

  try {
    const [hundred, thousand] = [await list(100), await list(1000)];
    return [
      growth('Listing 100 → 1,000 cohorts', hundred, thousand),
      growth('Opening a journal of 10 → 100 MB', await showAfter(10), await showAfter(90)),
      { name: 'Listing 1,000 cohorts, one with that journal', observed: `${(await list(1000)).ms.toFixed(0)} ms` },
      await pruning(),
    ];
  } finally {
    for (const path of [user.home, user.bin, project]) rmSync(path, { recursive: true });
  }
}
