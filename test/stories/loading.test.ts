import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../kit/files.ts';
import { newUser } from '../kit/user.ts';

/** A name that only each package's own code has. */
const PACKAGES = {
  execa: 'ExecaSyncError',
  'simple-git': 'GitConstructError',
  bullmq: 'UnrecoverableError',
  ioredis: 'MaxRetriesPerRequestError',
};

test.for([
  ['--version', []],
  ['--help', []],
  ['code --help', []],
  ['bench --help', []],
  ['doctor', ['execa']],
] as const)('chimera %s loads %j of its larger packages', async ([command, expected]) => {
  const { stderr } = await newUser().run(folderWith(), command.split(' '), { env: { NODE_DEBUG: 'esm' } });

  const chunks = [...new Set(stderr.match(/file:\/\/[^\s']+\.mjs/g))].map((url) => readFileSync(new URL(url), 'utf8'));
  const loaded = Object.entries(PACKAGES).filter(([, name]) => chunks.some((code) => code.includes(name)));

  expect(chunks.length).toBeGreaterThan(0);
  expect(loaded.map(([name]) => name)).toEqual(expected);
});
