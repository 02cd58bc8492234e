// No lane loses to what another check holds at the same time.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { releasePort, takePort } from '../../../src/verdict/run/port.ts';
import { folderWith, read } from '../../kit/files.ts';
import { race } from '../kit.ts';
import { ALSO_RIGHT, GREEN, PLAIN, RIGHT, suite } from '../leap-year.ts';

const LANES = [{ 'leap.js': RIGHT }, { 'leap.js': ALSO_RIGHT }];

test('a test that listens on a fixed port fails no lane, and proves none', async () => {
  const port = await takePort();
  const serves = `test('serves', async () => {
  const server = require('node:net').createServer();
  await new Promise((done, fail) => server.on('error', fail).listen(${port}, '127.0.0.1', done));
  setTimeout(() => server.close(), 1000);
});
`;

  const ruled = await race({ ...GREEN, 'leap.test.js': suite(PLAIN, serves) }, LANES, {
    check: 'node --test',
    config: '[race]\ncheck_jobs = 3\n',
  }).finally(() => releasePort(port));

  expect(ruled).toMatchObject({ verdict: 'tie', base: 'passed', setAside: [] });
  expect(ruled.lanes).toMatchObject(LANES.map(() => ({ check: 'passed', proven: false })));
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
