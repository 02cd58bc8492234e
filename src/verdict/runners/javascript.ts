// node:test, vitest, jest, mocha and ava, through hooks that Node loads ahead of every program in the check.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quote } from 'shlex';
import { without } from '../../process/environment.ts';
import type { CheckedFiles } from './checked-files.ts';
import { HOOKS, REPORT_VARIABLE, readHookReports } from './hook-reports.ts';
import { type Reported, type Runner, withEnv } from './runner.ts';
import { wrapProgram } from './wrap-program.ts';

const PRELOAD = 'chimera-preload.cjs';
/** What Chimera inherits when it runs inside a check itself. */
const OUTER_PRELOAD = /--require "[^"]*\/chimera-preload\.cjs"/g;

function isAssertingScript(text: string): boolean {
  return /\bassert\b/.test(text) && !/node:test|^export\b|\bexports\b/m.test(text);
}

/** node:test reports any file that exits with 0 as a pass: a helper, an empty file, one that was cut short. */
function withoutEmptyFiles(tests: Reported[], files: CheckedFiles): Reported[] {
  return tests.flatMap((test) => {
    if (test.name !== '' || test.outcome !== 'pass') return [test];
    return isAssertingScript(files.text(test.file)) ? [{ ...test, name: basename(test.file) }] : [];
  });
}

export const javascript: Runner = {
  instrument({ command, env }, { reportsDir, scripts }) {
    // The preload's own path tells it where to report, since turbo passes on NODE_OPTIONS and little else.
    const preload = join(reportsDir, PRELOAD);
    writeFileSync(preload, `require(${JSON.stringify(join(HOOKS, 'preload.cjs'))})(__dirname);\n`);
    const flag = `--require ${JSON.stringify(preload)}`;
    const NODE_OPTIONS = `${env.NODE_OPTIONS?.replace(OUTER_PRELOAD, '') ?? ''} ${flag}`.trim();
    // With NODE_TEST_CONTEXT set, as it is when Chimera itself runs under node:test, it runs nothing and exits with 0.
    const launch = withEnv({ command, env: without(env, ['NODE_TEST_CONTEXT', REPORT_VARIABLE]) }, { NODE_OPTIONS });
    if (!scripts.includes('NODE_OPTIONS')) return launch;
    const restore = `case $NODE_OPTIONS in *${PRELOAD}*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS "${quote(flag)} ;; esac`;
    return wrapProgram(launch, reportsDir, 'node', restore);
  },

  read: (run) => [
    ...readHookReports(run, 'node-test').map((tests) => withoutEmptyFiles(tests, run.files)),
    ...['vitest', 'jest', 'mocha', 'ava'].flatMap((hook) => readHookReports(run, hook)),
  ],

  foundNoTests: /^(Error: )?No test(s| files) found|Couldn’t find any files to test/m,
};
