// What a crash, a power cut or a disk that takes no writes leaves of a stored race.
import { cpSync, existsSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { writes } from '../kit/agents.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { runUnprivileged } from '../kit/ordinary-user.ts';
import { type Story, storyWith } from '../kit/story.ts';
import { CHIMERA, findProgram } from '../kit/user.ts';

const RACE = ['code', '--models', 'ext:agent', '--check', 'test -e two'];
const storageOf = ({ user }: Story): string => join(user.home, '.chimera');

test('whichever of its files is empty, and wherever its journal is cut, a race lands the result that was judged', {
  timeout: 300_000,
}, async () => {
  const story = storyWith({ agent: { when: { first: writes({ one: '1' }), second: writes({ two: '2' }) } } });
  const { dir } = await story.report([...RACE, 'first']);
  const afterFirstTurn = statSync(join(dir, 'events.jsonl')).size;
  await story.report(['code', '--resume', 'last', 'second']);
  const [whole, size] = [folderWith(), statSync(join(dir, 'events.jsonl')).size];
  cpSync(dir, whole, { recursive: true });
  const cuts = [afterFirstTurn, Math.floor((afterFirstTurn + size) / 2)];
  const damages: Record<string, number>[] = [
    ...readdirSync(dir).flatMap((name) => (name === 'lock' ? [] : { [name]: 0 })),
    ...cuts.flatMap((cut) => [{ 'events.jsonl': cut }, { 'events.jsonl': cut, 'manifest.json': 0 }]),
  ];

  for (const [number, damage] of damages.entries()) {
    rmSync(dir, { recursive: true });
    cpSync(whole, dir, { recursive: true });
    for (const [name, length] of Object.entries(damage)) truncateSync(join(dir, name), length);

    const { stdout, stderr } = await story.chimera('land', 'last', '--branch', `b${number}`, '--json');

    expect(JSON.parse(stdout || '{}').files, `${JSON.stringify(damage)}: ${stderr}`).toEqual(['one', 'two']);
  }
});

test("an undo leaves a race's other landings standing when their list is damaged", async () => {
  const story = storyWith({ one: writes({ a: 'a' }), two: writes({ b: 'b' }) });
  const { dir } = await story.report(['code', '--models', 'ext:one,ext:two', 'go']);
  for (const lane of ['A', 'B']) await story.chimera('land', 'last', lane);
  writeFiles(dir, { 'landings.json': '' });

  await story.chimera('undo');

  expect((await story.report(['cohorts', 'show', 'last'])).landed).toEqual(['A']);
});

const READS = ['cohorts', 'cohorts show last', 'cohorts show last --html', 'verdict last', 'diff last A'];

/** A race with an open folder, which every command would like to look for edits in. */
async function storedRace(): Promise<Story> {
  const story = storyWith({ agent: writes({ two: 'the change' }) });
  await story.report([...RACE, 'go']);
  await story.chimera('path', 'last', 'A');
  return story;
}

test('a race is read and exported from storage that the user cannot write', async (context) => {
  if (process.getuid?.() === 0) needs(context, 'setpriv');
  const [story, zip] = [await storedRace(), join(folderWith(), 'race.zip')];
  await execa('chmod', ['-R', 'a-w', storageOf(story)]);
  onTestFinished(async () => void (await execa('chmod', ['-R', 'u+w', storageOf(story)])));

  for (const command of [...READS, `cohorts export last ${zip}`]) {
    expect(await runUnprivileged(story, ...command.split(' ')), command).toMatchObject({ exitCode: 0, stderr: '' });
  }

  expect((await runUnprivileged(story, 'land', 'last')).stderr).toContain('cannot be written');
  expect([existsSync(zip), existsSync(join(story.repo, 'two'))]).toEqual([true, false]);
});

test.for(['read-only', 'full'])('a race is read from a %s disk', async (disk, context) => {
  needs(context, 'bwrap');
  const story = await storedRace();
  const [storage, copy, output] = [storageOf(story), folderWith(), join(folderWith(), 'output')];
  cpSync(storage, copy, { recursive: true, preserveTimestamps: true });
  const mount = disk === 'full' ? ['--size', '4000000', '--tmpfs', storage] : ['--ro-bind', storage, storage];
  const script = [
    disk === 'full' ? `cp -a ${copy}/. ${storage}; ! cat /dev/zero > ${storage}/filler 2> /dev/null` : '',
    ...READS.map((command) => `node ${CHIMERA} ${command} > ${output}`),
  ];

  const run = await execa(
    findProgram('bwrap') ?? 'bwrap',
    ['--dev-bind', '/', '/', ...mount, 'sh', '-ec', script.join('\n')],
    { cwd: story.repo, env: story.user.env, extendEnv: false, reject: false },
  );

  expect(run).toMatchObject({ exitCode: 0, stderr: '' });
  expect(read(output)).toContain('+the change');
});
