// No lane loses to what another check holds at the same time.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { releasePort, takePort } from '../../../src/verdict/run/port.ts';
import { folderWith, read } from '../../kit/files.ts';
import { race } from '../kit.ts';
import { ALSO_RIGHT, GREEN, RIGHT, SUBTLY_WRONG, suite } from '../leap-year.ts';

const LANES = [{ 'leap.js': RIGHT }, { 'leap.js': ALSO_RIGHT }];

/** A test that holds a fixed port for a second, and then asks about a year. */
const serves = (port: string, year: number, leap: boolean): string => `test('serves ${year}', async (t) => {
  const server = require('node:net').createServer();
  await new Promise((done, fail) => server.on('error', fail).listen(${port}, '127.0.0.1', done));
  await new Promise((done) => setTimeout(() => server.close(done), 1000));
  assert.equal(isLeap(${year}), ${leap});
});
`;

test('a fixed port fails no lane, hides no fix and makes no cross-test flaky', async () => {
  const port = await takePort();
  onTestFinished(() => releasePort(port));
  const century = serves(port, 1900, false);
  const thorough = { 'leap.js': RIGHT, 'leap.test.js': suite(century, serves(port, 2000, true)) };
  const lanes = [thorough, { 'leap.js': ALSO_RIGHT }, { 'leap.js': SUBTLY_WRONG }];

  const ruled = await race({ ...GREEN, 'leap.test.js': suite(century) }, lanes, {
    check: 'node --test',
    config: '[race]\ncheck_jobs = 4\n',
  });

  expect(ruled).toMatchObject({ setAside: [], evidence: { flaky: { count: 0 } } });
  expect(ruled.lanes).toMatchObject([1, 1, 3].map((rank) => ({ rank, check: 'passed', proven: true, flags: [] })));
  expect(ruled.disputes).toMatchObject([{ test: 'serves 2000', fails: ['C'], actual: 'false' }]);
});

test('with check_jobs = 1 no check starts before the last has ended', async () => {
  const dir = folderWith();
  const log = join(dir, 'log');

  await race(GREEN, LANES, {
    check: `echo start >> ${log}; node --test; echo end >> ${log}`,
    config: '[race]\ncheck_jobs = 1\n',
  });

  expect(read(dir, 'log')).toBe('start\nend\n'.repeat(3));
});
