// Every test file runs with a HOME of its own and none of the developer's keys or settings.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

const KEPT = /^(PATH|CHIMERA_TEST_.*|VITEST.*|RUSTUP_HOME|PYENV_ROOT)$/;

// Toolchain launchers find their installs through HOME unless told otherwise.
process.env.RUSTUP_HOME ??= join(homedir(), '.rustup');
process.env.PYENV_ROOT ??= join(homedir(), '.pyenv');

const outside = tmpdir();
const box = realpathSync(mkdtempSync(join(outside, 'ct-')));
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
Object.assign(process.env, {
  HOME: join(box, 'home'),
  TMPDIR: box,
  LANG: 'C.UTF-8',
  GIT_CONFIG_NOSYSTEM: '1',
});
mkdirSync(join(box, 'home'));

fc.configureGlobal({ seed: Number(process.env.CHIMERA_TEST_SEED ?? 1) });

afterAll(() => {
  rmSync(box, { recursive: true, force: true, maxRetries: 5 });
  // The next test file may run in this process.
  process.env.TMPDIR = outside;
});
