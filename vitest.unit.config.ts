// `npm run test:unit`: every test file that does not itself run git, a terminal, a browser or the `chimera` command.
// A file does so if it imports a module that starts programs, directly or through a helper in test/.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import everything from './vitest.config.ts';

const STARTS_PROGRAMS = ['node:child_process', 'execa', 'simple-git', '@lydell/node-pty', 'playwright-core'];
const VALUE_IMPORT = /^import (?!type )[^;]*?'([^']+)';/gm;

function startsPrograms(file: string, seen = new Set<string>()): boolean {
  if (seen.has(file) || !file.startsWith('test/')) return false;
  seen.add(file);
  return [...readFileSync(file, 'utf8').matchAll(VALUE_IMPORT)].some(([, name = '']) =>
    /^\..*\.tsx?$/.test(name) ? startsPrograms(join(dirname(file), name), seen) : STARTS_PROGRAMS.includes(name),
  );
}

export default defineConfig({
  test: {
    ...everything.test,
    include: readdirSync('test', { recursive: true, encoding: 'utf8' })
      .map((name) => join('test', name))
      .filter((file) => /\.test\.tsx?$/.test(file) && !startsPrograms(file)),
    // None of these needs the bundle. They share workers, so that each module is loaded once and not once a file.
    globalSetup: [],
    isolate: false,
  },
});
