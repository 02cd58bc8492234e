// What the verdict costs, beside one run of the project's suite. The suite is node:test, with 20 files that each
// compute for about half a second. Four stand-in agents fix one function in four ways, one of them wrongly, and each
// adds a test file. The cost is the time from the end of the last lane's turn until the verdict.
import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { agentsConfig, type Step, writes } from '../test/kit/agents.ts';
import { repoWith } from '../test/kit/repo.ts';
import { newUser } from '../test/kit/user.ts';
import { type Measurement, timed } from './measurement.ts';

const FILES = 20;
const CHECK = 'node --test --test-concurrency=1';
const HEAD = "const assert = require('node:assert');\nconst test = require('node:test');\n";
const SLOW_TEST = `${HEAD}test('computes', () => {
  const start = process.cpuUsage();
  while (process.cpuUsage(start).user < 400_000) assert.ok(Math.hypot(...Array(1000).fill(1)));
});\n`;

function lane(name: string, rounding: string, given: number, wanted: number): [string, Step[]] {
  const test = `${HEAD}test('${name}', () => assert.equal(require('./round.js')(${given}), ${wanted}));\n`;
  return [name, writes({ 'round.js': `module.exports = (n) => ${rounding};\n`, [`${name}.test.js`]: test })];
}

/** Three lanes take `othersMs`, and the last one `lastMs`. */
function lanes(othersMs: number, lastMs: number): Record<string, Step[]> {
  const all = [
    lane('half', 'Math.round(n)', 1.5, 2),
    lane('below', 'Math.floor(n + 0.5)', 1.2, 1),
    lane('above', 'Math.ceil(n)', 1.7, 2),
    lane('whole', 'Number(n.toFixed())', 3, 3),
  ];
  return Object.fromEntries(
    all.map(([name, steps], at) => [name, [{ delayMs: at < 3 ? othersMs : lastMs }, ...steps]]),
  );
}

async function msToVerdict(repo: string, agents: Record<string, Step[]>): Promise<number> {
  const user = newUser({ config: agentsConfig(agents) });
  try {
    const models = Object.keys(agents).map((name) => `ext:${name}`);
    const { stdout } = await user.run(repo, ['code', '--models', models.join(), '--check', CHECK, '--events', 'round']);
    const endedAt = Date.now();
    const events: { type: string; timestamp: number }[] = stdout.split('\n').map((line) => JSON.parse(line));
    const report = JSON.parse((await user.run(repo, ['cohorts', 'show', 'last', '--json'])).stdout);
    const ranks = report.lanes.map(({ rank }: { rank: number }) => rank).join();
    if (ranks !== '1,1,4,1') throw new Error(`the wrong lane was not exposed: the ranks are ${ranks}`);
    return endedAt - Math.max(...events.filter(({ type }) => type === 'turn_end').map((event) => event.timestamp));
  } finally {
    for (const folder of [user.home, user.bin]) rmSync(folder, { recursive: true });
  }
}

export async function measure(): Promise<Measurement[]> {
  const suite = Array.from({ length: FILES }, (_, index) => [`slow-${index}.test.js`, SLOW_TEST]);
  const repo = repoWith({ 'round.js': 'module.exports = Math.floor;\n', ...Object.fromEntries(suite) });
  try {
    const onceMs = await timed(() => execa(CHECK, { cwd: repo, shell: true }));
    const seconds = (value: number): string => `${(value / 1000).toFixed(1)} s`;
    const row = (name: string, ms: number, limit?: number): Measurement => ({
      name,
      observed: `${seconds(ms)}; the suite ${seconds(onceMs)}; ${(ms / onceMs).toFixed(2)}×`,
      ...(limit && { target: `≤ ${limit}×`, met: ms <= limit * onceMs }),
    });
    return [
      row(
        `Four lanes that end together, on ${availableParallelism()} cores`,
        await msToVerdict(repo, lanes(1.5 * onceMs, 1.5 * onceMs)),
        2.3,
      ),
      row('The same, when the others ended earlier', await msToVerdict(repo, lanes(0, 3.5 * onceMs)), 1.2),
      row('Four lanes that end before the base has been checked', await msToVerdict(repo, lanes(0, 0))),
    ];
  } finally {
    rmSync(repo, { recursive: true });
  }
}
