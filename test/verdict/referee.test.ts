import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { CheckProgress, CheckResult } from '../../src/verdict/check.ts';
import { folderWith, read } from '../kit/files.ts';
import { contestIn, type Setting } from './kit.ts';
import { GREEN, MILLENNIUM, RIGHT, SUBTLY_WRONG, suite } from './leap-year.ts';

const FILES = { 'a.txt': 'base' };
const linesOf = (file: string): string[] => (existsSync(file) ? read(file).trim().split('\n') : []);

async function examined(setting: Setting): Promise<CheckResult> {
  const { referee, entry } = await contestIn(FILES, setting);
  return referee.checkLane(await entry('A', { 'a.txt': 'changed' }));
}

test('a check sees no secret but those let through, and a failure names what was withheld', async () => {
  const result = await examined({
    check: 'echo "[$OPENAI_API_KEY] [$NPM_TOKEN] [$CI]"; exit 1',
    env: { OPENAI_API_KEY: 'sk-never-shown', NPM_TOKEN: 'npm-let-through' },
    config: '[race]\npass_env = ["NPM_TOKEN"]\n',
  });

  expect(result.state).toBe('failed');
  expect(result.output).toContain('[] [[masked]] [1]');
  expect(result.output).toContain('Withheld from the check: OPENAI_API_KEY.');
});

test('a check that runs out of time has failed, and is not run again', async () => {
  const progress: CheckProgress[] = [];

  const result = await examined({ check: 'sleep 600', timeoutS: 0.2, onProgress: (step) => progress.push(step) });

  expect(result).toMatchObject({ state: 'failed', output: expect.stringContaining('stopped after 0.2 s') });
  expect(progress[0]).toEqual({ done: 0, total: 1, doing: 'checking A' });
  expect(progress.at(-1)).toEqual({ done: 1, total: 1, doing: 'checking A' });
});

test.for(['no-such-program', 'exit 5'])('the check abstains on %s', async (check) => {
  expect((await examined({ check })).state).toBe('abstained');
});

test('an exit status that counts the failed tests is a failure, also when it is 5', async () => {
  expect((await examined({ check: 'echo "  2 passing"; echo "  5 failing"; exit 5' })).state).toBe('failed');
});

test('only the end of a flood of output is kept, without its control codes', async () => {
  const result = await examined({ check: `head -c 20000000 /dev/zero | tr '\\0' x; printf '\\033[2Jthe end'` });

  expect(result.output).toMatch(/^…x{7000,8000}the end$/);
});

test('checks run in copies, with a port and a temporary folder each, and no more at once than cores', async () => {
  const dir = folderWith();
  const [log, gate] = [join(dir, 'log'), join(dir, 'gate')];
  const check = `echo "$PORT $TMPDIR" >> ${log}; touch junk; until test -f ${gate}; do sleep 0.05; done; echo end >> ${log}`;
  const cores = availableParallelism();
  const contests = [await contestIn(FILES, { check }), await contestIn(FILES, { check })];
  const lanes = await Promise.all(
    Array.from({ length: cores + 1 }, async (_, index) => {
      const contest = contests[index % 2];
      return contest && { referee: contest.referee, entry: await contest.entry('A', { 'a.txt': `${index}` }) };
    }),
  );

  const checks = Promise.all(lanes.map((lane) => lane?.referee.checkLane(lane.entry)));
  await expect.poll(() => linesOf(log).length).toBeGreaterThanOrEqual(cores);
  writeFileSync(gate, '');
  await checks;

  const together = linesOf(log).slice(0, linesOf(log).indexOf('end'));
  expect(together).toHaveLength(cores);
  expect(new Set(together.flatMap((line) => line.split(' '))).size).toBe(2 * cores);
  expect(together.filter((line) => existsSync(line.split(' ')[1] ?? ''))).toEqual([]);
  expect(lanes.map((lane) => readdirSync(lane?.entry.folder ?? ''))).toEqual(lanes.map(() => ['a.txt']));
});

test('a tree is run once, and cross-runs leave out the files that no lane touched', async () => {
  const log = join(folderWith(), 'log');
  const { referee, entry, race } = await contestIn(GREEN, { check: `echo *.test.js >> ${log}; node --test` });
  const a = await entry('A', { 'leap.js': SUBTLY_WRONG });
  const b = await entry('B', { 'leap.js': RIGHT, 'new.test.js': suite(MILLENNIUM) });

  await referee.checkLane(a);
  await race(a, b);
  await race(a, b);

  const [base, laneA, laneB] = ['leap.test.js', 'leap.test.js', 'leap.test.js new.test.js'];
  const [crossed, crossedAgain, onTheBase, onItsAuthor] = ['new.test.js', 'new.test.js', 'new.test.js', 'new.test.js'];
  expect(linesOf(log).sort()).toEqual([base, laneA, laneB, crossed, crossedAgain, onTheBase, onItsAuthor]);
});

test('cancelling ends the check, and the referee can be used again', async () => {
  const pidFile = join(folderWith(), 'pid');
  const check = `test -f ${pidFile} || { echo $$ > ${pidFile}; sleep 600; }`;
  const { referee, entry } = await contestIn(FILES, { check });
  const lane = await entry('A', { 'a.txt': 'changed' });

  const running = referee.checkLane(lane);
  await expect.poll(() => linesOf(pidFile)[0]).toMatch(/\d/);
  referee.cancel();

  await expect(running).rejects.toThrow('aborted');
  expect(() => process.kill(Number(read(pidFile)), 0)).toThrow('ESRCH');
  expect((await referee.checkLane(lane)).state).toBe('passed');
});

test('a folder with no hidden tests in it is refused', async () => {
  await expect(contestIn(FILES, { check: 'true', hidden: {} })).rejects.toThrow('there are no hidden tests in');
});
