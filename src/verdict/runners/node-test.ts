import { basename } from 'node:path';
import { without } from '../../process/environment.ts';
import { javascriptRunner } from './javascript.ts';
import type { Runner } from './runner.ts';

const reporting = javascriptRunner('node-test');

function isAssertingScript(text: string): boolean {
  return /\bassert\b/.test(text) && !/node:test|^export\b|\bexports\b/m.test(text);
}

export const nodeTest: Runner = {
  // With NODE_TEST_CONTEXT set, as it is when Chimera itself runs under node:test, it runs nothing and exits with 0.
  instrument: ({ command, env }, reportsDir) =>
    reporting.instrument({ command, env: without(env, ['NODE_TEST_CONTEXT']) }, reportsDir),

  // Any file that exits with 0 is reported as a pass: a helper, an empty file, one that was cut short.
  read: (aftermath) =>
    reporting.read(aftermath)?.flatMap((test) => {
      if (test.name !== '' || test.outcome !== 'pass') return [test];
      return isAssertingScript(aftermath.files.text(test.file)) ? [{ ...test, name: basename(test.file) }] : [];
    }) ?? null,
};
