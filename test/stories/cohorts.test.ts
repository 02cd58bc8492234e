import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { git } from '../kit/repo.ts';
import { type Story, storyWith } from '../kit/story.ts';

const KEY = 'sk-live-0123456789abcdef';

async function idsOf({ chimera }: Story): Promise<string[]> {
  return JSON.parse((await chimera('cohorts', '--json')).stdout).map(({ id }: { id: string }) => id);
}

function zipOf(files: Record<string, Uint8Array>): string {
  const path = join(folderWith(), 'cohort.zip');
  writeFileSync(path, zipSync(files));
  return path;
}

test('a race from CI is landed on a laptop, and no secret or command travels with it', async () => {
  const leak = [
    { say: `the key is ${KEY}` },
    { shell: 'echo "key=$MY_API_KEY" > leak.txt; printf "\\377\\r\\n" > ok' },
    { shell: 'printf "\\0%s" "$MY_API_KEY" > leak.bin' },
  ];
  const ci = storyWith({ leak, idle: [] }, { env: { MY_API_KEY: KEY } });
  const zip = join(ci.user.home, 'race.zip');
  const { id, dir } = await ci.report([
    'code',
    '--models',
    'ext:leak,ext:idle',
    '--check',
    'test -f ok',
    '--export=~/race.zip',
    `use ${KEY}`,
  ]);
  const clone = folderWith();
  git(clone, 'clone', ci.repo, '.');
  const laptop = storyWith({}, { repo: clone });

  expect((await laptop.user.run(folderWith(), ['cohorts', 'import', zip])).stdout).toBe(id);
  expect((await laptop.chimera('land', id)).exitCode).toBe(0);

  expect(readFileSync(join(clone, 'ok'))).toEqual(Buffer.from([0xff, 0x0d, 0x0a]));
  expect(read(clone, 'leak.txt')).toBe('key=[masked]\n');
  const patched = folderWith();
  git(patched, 'apply', join(laptop.user.home, '.chimera/cohorts', id, 'lane-A.diff'));
  expect(read(patched, 'leak.bin')).toBe('\0[masked]');
  expect(existsSync(join(ci.repo, 'ok'))).toBe(false);
  const stored = readdirSync(dir).filter((name) => name !== 'lock');
  const everything = [
    ...Object.values(unzipSync(readFileSync(zip))),
    ...stored.map((name) => readFileSync(join(dir, name))),
  ];
  expect(Buffer.concat(everything).includes(KEY)).toBe(false);
  expect(JSON.parse(read(laptop.user.home, '.chimera/cohorts', id, 'manifest.json')).settings).toEqual({});
  expect(await laptop.chimera('cohorts', 'import', zip)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('already here'),
  });
});

test('a bad zip is refused with its fault, and leaves nothing behind', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) });
  const { id } = await story.report(['code', '--models', 'ext:agent', 'go']);
  const good = unzipSync(readFileSync((await story.user.run(folderWith(), ['cohorts', 'export', id])).stdout));
  await story.chimera('cohorts', 'rm', id);
  const withManifest = (from: string, to: string): string =>
    zipOf({
      ...good,
      'manifest.json': strToU8(
        Buffer.from(good['manifest.json'] ?? '')
          .toString()
          .replace(from, to),
      ),
    });
  const bomb = Buffer.from(zipSync({ 'manifest.json': new Uint8Array(2 ** 20) }, { level: 0 }));
  bomb.writeUInt32LE(600 * 2 ** 20, bomb.indexOf('PK\x01\x02', 0, 'latin1') + 24);

  const faults: [string, RegExp][] = [
    [zipOf({ ...good, '../../escaped': strToU8('x') }), /would lie outside the race's folder/],
    [withManifest(`"${id}"`, '"../escaped"'), /no valid cohort_id/],
    [withManifest('"lane_id": "A"', '"lane_id": "../A"'), /damaged at lanes.0.lane_id/],
    [withManifest('"format": 1', '"format": 2'), /format 2[\s\S]*upgrade/],
    [zipOf({ ...good, 'trees.pack': strToU8('junk') }), /trees.pack is missing or damaged/],
    [join(folderWith({ 'bomb.zip': bomb }), 'bomb.zip'), /more than the limit of 512 MiB/],
    [join(folderWith({ 'text.zip': 'not a zip' }), 'text.zip'), /invalid zip/],
  ];

  for (const [zip, fault] of faults) {
    expect(await story.chimera('cohorts', 'import', zip)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(fault),
    });
  }
  expect(readdirSync(join(story.user.home, '.chimera', 'cohorts'))).toEqual([]);
});

test('retention keeps the newest cohorts, and an older one that was edited by hand', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) }, { config: '[storage.cohorts]\nretain = 1' });
  const race = async (): Promise<string> => (await story.report(['code', '--models', 'ext:agent', 'go'])).id;
  const edited = await race();
  writeFiles((await story.chimera('path', edited, 'A')).stdout, { 'by-hand': 'x' });

  await race();
  const newest = await race();

  expect(await idsOf(story)).toEqual([newest, edited]);
});

test('old cohorts are removed while the lanes still work', async () => {
  const gate = join(folderWith(), 'gate');
  const story = storyWith({ quick: [], slow: [{ waitFor: gate }] }, { config: '[storage.cohorts]\nretain = 1' });
  const { dir } = await story.report(['code', '--models', 'ext:quick', 'go']);
  const count = (): number => readdirSync(join(dir, '..')).length;
  for (let n = 1000; n < 1030; n++) cpSync(dir, join(dir, '..', `20200101-000000-${n}`), { recursive: true });

  const racing = story.report(['code', '--models', 'ext:slow', 'go']);
  await expect.poll(count).toBe(1);
  writeFiles(join(gate, '..'), { gate: '' });
  expect(await idsOf(story)).toEqual([(await racing).id]);
});

test('a damaged cohort hides no other, and can be removed', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) });
  const { id, dir } = await story.report(['code', '--models', 'ext:agent', 'tidy \x1b[2Jup']);
  writeFiles(join(dir, '..'), { '20200101-000000-0000/manifest.json': '{' });

  const { stdout, stderr } = await story.chimera('cohorts');

  expect(stdout).toMatch(new RegExp(`${id} .*\\$0.0100 +ext:agent +tidy up`));
  expect(stderr).toContain('20200101-000000-0000/manifest.json');
  expect(await story.chimera('cohorts', 'show', '20')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('starts 2 race ids'),
  });
  await story.chimera('cohorts', 'rm', '2020');
  expect(readdirSync(join(dir, '..'))).toEqual([id]);
});

test('the patch that a fork keeps of a binary file holds no secret', async () => {
  const agents = { honest: writes({ 'a.txt': 'a' }), leaky: [{ shell: 'printf "\\0%s" "$MY_API_KEY" > leak.bin' }] };
  const { report } = storyWith(agents, { env: { MY_API_KEY: 'sk-not-for-anyone' } });
  await report(['code', '--models', 'ext:honest,ext:leaky', 'go']);

  const { dir } = await report(['code', '--resume', 'last', '--fork', 'A', 'more']);

  const patched = folderWith();
  git(patched, 'apply', join(dir, readdirSync(dir).find((name) => name.startsWith('lane-B.turn-1')) ?? ''));
  expect(read(patched, 'leak.bin')).toBe('\0[masked]');
});

test('--resume with only --check-timeout checks again', async () => {
  const story = storyWith({ agent: writes({ a: 'a' }) });
  await story.report(['code', '--models', 'ext:agent', '--check', 'test -f a', 'go']);

  const { evidence } = await story.report(['code', '--resume', 'last', '--check-timeout', '77']);

  expect(evidence?.check?.timeoutS).toBe(77);
});
