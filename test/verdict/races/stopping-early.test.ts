// A race may end once a lane passes evidence that no lane wrote, and its checks may be skipped.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writes } from '../../kit/agents.ts';
import { type Files, folderWith, writeFiles } from '../../kit/files.ts';
import { repoWith } from '../../kit/repo.ts';
import { storyWith } from '../../kit/story.ts';
import { hangs, puts, raceOf, round, worker } from '../../lanes/kit.ts';
import { CENTURY, GREEN, MILLENNIUM, NODE_TEST, PLAIN, RED, RIGHT, SUBTLY_WRONG, suite } from '../leap-year.ts';

const SLOW = [{ write: { path: 'notes.md', content: 'half done\n' } }, { hang: true as const }];
const STOPPING = ['code', 'go', '--models', 'ext:quick,ext:slow', '--check', 'node --test', '--stop-when-proven'];

const hiddenTests = (): string => folderWith({ 'hidden.test.js': suite(CENTURY, MILLENNIUM) });

test.for([
  ['tests', RED, (): string[] => []],
  ['hidden_tests', GREEN, (): string[] => ['--hidden-tests', hiddenTests()]],
] as const)('a lane that is proven by %s stops the others, which keep their work', async ([, files, flags]) => {
  const started = join(folderWith(), 'started');
  const quick = [{ waitFor: started }, ...writes({ 'leap.js': RIGHT })];
  const slow = SLOW.toSpliced(1, 0, { write: { path: started, content: '' } });
  const { report } = storyWith({ quick, slow }, { repo: repoWith(files) });

  expect(await report([...STOPPING, ...flags()])).toMatchObject({
    winner: 'A',
    lanes: [{ proven: true }, { reason: 'cancelled', files: ['notes.md'] }],
  });
});

test.for<[string, Files, Files, boolean?]>([
  ['deletes the red test', RED, { 'leap.test.js': suite(PLAIN) }],
  ['exits before the tests', RED, { 'leap.js': 'process.exit(0);\n' }],
  ['passes only its own test', GREEN, { 'leap.js': RIGHT, 'own.test.js': suite(CENTURY) }],
  ['leaves a red test', { ...RED, 'other.test.js': "throw new Error('red');\n" }, { 'leap.js': RIGHT }],
  ['fixes the red test and fails a hidden one', RED, { 'leap.js': SUBTLY_WRONG }, true],
])('a lane that %s stops nobody', async ([, files, change, isHidden]) => {
  const race = await raceOf(
    repoWith(files),
    {
      doubtful: worker(({ workdir }) => writeFiles(workdir, change)),
      // A proof of the first lane would come before this one's, and cancel it.
      right: worker(() => expect.poll(() => isQuiet()).toBe(true), puts('leap.js', RIGHT)),
      endless: worker(hangs),
    },
    { ...NODE_TEST, stopWhenProven: true, ...(isHidden && { hiddenTests: hiddenTests() }) },
  );
  const isQuiet = (): boolean => Boolean(race.state.lanes[0]?.check) && race.state.runningChecks.length === 0;
  const proven: string[] = [];
  race.listen((event) => event.type === 'lane_proven' && proven.push(event.data.id));

  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => race.state.lanes[1]?.check && race.state.runningChecks.length === 0).toBe(true);

  expect(race.state.lanes[1]?.state.reason).toBe('completed');
  expect(proven).not.toContain('A');
});

test('unasked, a proof cancels nothing until the user says so', async () => {
  const lanes = { quick: worker(puts('leap.js', RIGHT)), slow: worker(hangs) };
  const race = await raceOf(repoWith(RED), lanes, NODE_TEST);
  await expect(race.send({ type: 'stop_others' })).rejects.toThrow('no lane has been proven');

  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => race.state.lanes[0]?.provenBy).toBe('tests');
  expect(race.state.lanes[1]?.state.reason).toBeNull();
  await round(race, { type: 'stop_others' });

  expect(race.state.verdict?.winner).toBe('A');
});

test('tests that an earlier task turned green prove nothing about a follow-up', async () => {
  const lanes = {
    quick: worker(puts('leap.js', RIGHT)),
    slow: worker(puts('leap.js', RIGHT), (job) => job.task.includes('more') && hangs(job)),
  };
  const race = await raceOf(repoWith(RED), lanes, NODE_TEST);
  await round(race, 'go');

  await race.send({ type: 'send', text: 'more' });
  await expect.poll(() => race.state.lanes[0]?.state.turns === 2 && race.state.lanes[0].check).toBe('passed');

  await expect(race.send({ type: 'stop_others' })).rejects.toThrow('no lane has been proven');
});

test('with no check, --stop-when-proven is refused before any lane starts', async () => {
  const { chimera } = storyWith({ quick: [], slow: [] });

  expect(await chimera('code', 'go', '--models', 'ext:quick,ext:slow', '--stop-when-proven')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--stop-when-proven needs a check'),
  });
});

test('a running check is named; skipping it gives no winner, and a recheck still does', async () => {
  const gate = join(folderWith(), 'gate');
  const check = `until [ -e ${gate} ]; do sleep 0.05; done; node --test`;
  const lanes = { right: worker(puts('leap.js', RIGHT)), idle: worker(puts('README.md', 'words\n')) };
  const race = await raceOf(repoWith(RED), lanes, { check });
  await race.send({ type: 'send', text: 'go' });
  await expect.poll(() => race.state.phase === 'checking' && race.state.runningChecks[0]?.doing).toMatch(/^checking/);

  await round(race, { type: 'skip_checks' });

  expect(race.state).toMatchObject({ runningChecks: [], verdict: { verdict: 'unverified', winner: null } });
  expect(race.state.verdict?.summary).toContain('the checks were skipped');
  await expect(race.send({ type: 'skip_checks' })).rejects.toThrow('no checks to skip');
  writeFileSync(gate, '');
  await round(race, { type: 'recheck' });
  expect(race.state.verdict?.winner).toBe('A');
});
