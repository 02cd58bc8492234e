// npx tsx scripts/record-release.ts CHECKOUT NAME: records the release in CHECKOUT as fixtures/releases/NAME, which
// test/compatibility/ then holds every later release to. The agents' and the model's words are scripted.
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Ids, readShown, withServer } from '../test/compatibility/shown.ts';
import { RELEASES, saveStorage, toFixture } from '../test/compatibility/storage.ts';
import { observeSurface } from '../test/compatibility/surface.ts';
import { CHECK, createWorld, LANES, type World } from '../test/compatibility/world.ts';
import { writeFiles } from '../test/kit/files.ts';
import { Terminal } from '../test/kit/terminal.ts';

/** Only the terminal can steer a lane. */
async function steeredTurn({ checkout, user, projects }: World): Promise<void> {
  const args = ['code', '--tui', '--models', LANES, '--check', CHECK, 'halve a number, slowly [mock:halve]'];
  const command = [process.execPath, join(checkout, 'bin', 'chimera.js'), ...args];
  const screen = new Terminal(command, { cwd: projects.halves, env: user.env });
  try {
    await screen.sees('Reading first.');
    screen.submit('/to A keep it short');
    await screen.sees('steered: keep it short');
    writeFiles(user.home, { 'go-on': '' });
    await screen.sees('Tie:');
  } finally {
    await screen.close();
  }
}

async function storeRace(world: World): Promise<Pick<Ids, 'race' | 'landing'>> {
  const chimera = (...args: string[]): Promise<string> => world.chimera(world.projects.halves, ...args);
  await steeredTurn(world);
  const { id } = JSON.parse(await chimera('code', '--resume', 'last', '--json', 'explain it [mock:explain]'));
  await chimera('verdict', id, '--wrong', 'rounds up');
  await chimera('cohorts', 'export', id, join(world.user.home, 'export.zip'));
  return { race: id, landing: JSON.parse(await chimera('land', id, '--json')).token };
}

/** Of its four turns the first saves a fact, and the last is reverted. */
function storeConversation(world: World): Promise<Ids['turns']> {
  return withServer(world, world.projects.notes, async (server) => {
    const turns = [
      { message: 'remember that the bread is always rye' },
      { message: 'add bread [mock:bread]' },
      { message: 'add eggs', provider: 'shopper' },
      { message: 'add tea', provider: 'shopper' },
    ];
    const tokens: string[] = [];
    for (const turn of turns) {
      tokens.push((await server.turn({ ...turn, session_id: 'shopping' })).at(-1)?.data.revert_token);
    }
    await server.post(`code/revert/${tokens.at(-1)}`);
    return tokens;
  });
}

/** Its budget ends it after the first of two tasks. */
async function storeBench({ user }: World): Promise<string> {
  const args = ['bench', 'suite/suite.toml', '--models', 'ext:wrong,ext:right', '--budget', '0.025usd', '--json'];
  return JSON.parse((await user.run(user.home, args)).stdout).id;
}

/** That a field is there goes without saying once something more is said of it. */
function withoutImplied([subject, facts]: [string, string[]]): [string, string[]] {
  const isImplied = (fact: string): boolean =>
    facts.some((other) => /^[:.]/.test(other.replace(fact, '')) && other.startsWith(fact));
  return [subject, facts.filter((fact) => !isImplied(fact))];
}

async function inWorld(checkout: string, use: (world: World) => Promise<void>): Promise<void> {
  const world = await createWorld(checkout);
  await use(world).finally(world.model.close);
}

const [checkout, name] = process.argv.slice(2);
if (!checkout || !name) throw new Error('give the checkout of a release, and a name for its recording');
const release = join(RELEASES, name);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'chimera-recording-')));
process.env.TMPDIR = scratch;

function save(world: World, file: string, value: unknown): void {
  writeFiles(release, { [file]: `${toFixture(world)(JSON.stringify(value, null, 1))}\n` });
}

try {
  await inWorld(resolve(checkout), async (world) => {
    const ids = { bench: await storeBench(world), turns: await storeConversation(world), ...(await storeRace(world)) };
    saveStorage(world, release);
    save(world, 'ids.json', ids);
    save(world, 'shown.json', await readShown(world, ids));
  });
  await inWorld(resolve(checkout), async (world) => {
    const { facts, orders } = await observeSurface(world);
    save(world, 'surface.json', { facts: Object.fromEntries(Object.entries(facts).map(withoutImplied)), orders });
  });
  cpSync(join(checkout, 'bin', 'index.d.ts'), join(release, 'index.d.ts'));
} finally {
  rmSync(scratch, { recursive: true });
}
