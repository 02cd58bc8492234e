// Chimera's peak memory with a result of 100 MB that has a secret in it, and beside a lane that is over the limit.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { repoWith } from '../test/kit/repo.ts';
import { newUser } from '../test/kit/user.ts';
import { costOfCommand } from './command-cost.ts';
import type { Measurement } from './measurement.ts';

const SECRET = 'sk-not-a-real-key';
const SMALL = 'A race with a result of 10 MB';
const LARGE = 'A race with a result of 100 MB';

function agentWriting(files: number, bytes: number): object {
  const rows = `yes "$n,some words in a row of a table" | head -c ${bytes} > data/$n.csv`;
  const script = `mkdir data; echo ${SECRET} > data/key; for n in $(seq ${files}); do ${rows}; done`;
  return { command: ['sh', '-c', script, '{task}'], protocol: 'text' };
}

export async function measure(): Promise<Measurement[]> {
  const agents = { small: agentWriting(4, 2.5e6), large: agentWriting(4, 25e6), huge: agentWriting(20, 28e6) };
  const config = stringify({ external_agents: agents });
  const [user, project] = [newUser({ config, env: { MY_API_KEY: SECRET }, programs: ['yes', 'seq'] }), repoWith()];
  const race = (models: string): string => `code --models ${models} --check true go`;
  const commands = {
    [SMALL]: race('ext:small'),
    'The same beside a lane that writes 560 MB': race('ext:small,ext:huge'),
    [LARGE]: race('ext:large'),
    'Its report as a page': 'cohorts show last --html',
    'Its export': `cohorts export last ${join(user.home, 'race.zip')}`,
    'Its landing': 'land last',
    'The undo of that': 'undo',
  };
  try {
    await user.run(project, ['--version']);
    const peaks: Record<string, number> = {};
    for (const [name, command] of Object.entries(commands)) {
      peaks[name] = (await costOfCommand(user, project, command.split(' '))).mb;
    }
    const growth = Number(peaks[LARGE]) / Number(peaks[SMALL]);
    return [
      ...Object.entries(peaks).map(([name, mb]) => ({ name, observed: `${mb.toFixed(0)} MB` })),
      { name: '100 MB against 10 MB', observed: `${growth.toFixed(2)}×`, target: '≤ 1.3×', met: growth <= 1.3 },
    ];
  } finally {
    for (const path of [user.home, user.bin, project]) rmSync(path, { recursive: true });
  }
}
