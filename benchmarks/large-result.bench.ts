// Chimera's peak memory with a result of 100 MB that has a secret in it, and beside a lane that is over the limit.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { repoWith } from '../test/kit/repo.ts';
import { newUser } from '../test/kit/user.ts';
import { costOfCommand } from './command-cost.ts';
import type { Measurement } from './measurement.ts';

const SECRET = 'sk-not-a-real-key';

function agentWriting(files: number, bytes: number): object {
  const rows = `yes "$n,some words in a row of a table" | head -c ${bytes} > data/$n.csv`;
  const script = `mkdir data; echo ${SECRET} > data/key; for n in $(seq ${files}); do ${rows}; done`;
  return { command: ['sh', '-c', script, '{task}'], protocol: 'text' };
}

export async function measure(): Promise<Measurement[]> {
  const agents = { small: agentWriting(1, 100), large: agentWriting(4, 25e6), huge: agentWriting(20, 28e6) };
  const config = stringify({ external_agents: agents });
  const [user, project] = [newUser({ config, env: { MY_API_KEY: SECRET }, programs: ['yes', 'seq'] }), repoWith()];
  const race = (models: string): string => `code --models ${models} --check true go`;
  const commands = {
    'A race with a small result': race('ext:small'),
    'The same beside a lane that writes 560 MB': race('ext:small,ext:huge'),
    'A race with a result of 100 MB': race('ext:large'),
    'Its report as a page': 'cohorts show last --html',
    'Its export': `cohorts export last ${join(user.home, 'race.zip')}`,
    'Its landing': 'land last',
    'The undo of that': 'undo',
  };
  try {
    await user.run(project, ['--version']);
    const rows: Measurement[] = [];
    for (const [name, command] of Object.entries(commands)) {
      const { mb } = await costOfCommand(user, project, command.split(' '));
      rows.push({ name, observed: `${mb.toFixed(0)} MB` });
    }
    return rows;
  } finally {
    for (const path of [user.home, user.bin, project]) rmSync(path, { recursive: true });
  }
}
