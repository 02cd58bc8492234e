// unittest and Django's runner, through a module that Python loads ahead of every program in the check.
import { copyFileSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { HOOKS, readHookReports } from './hook-reports.ts';
import { type Runner, withEnv } from './runner.ts';
import { wrapProgram } from './wrap-program.ts';

const HOOK = 'sitecustomize.py';

export const unittest: Runner = {
  instrument({ command, env }, { reportsDir, files, scripts }) {
    if (files.matching(/\.py$/).length === 0) return { command, env };
    const dir = join(reportsDir, 'python');
    mkdirSync(dir);
    copyFileSync(join(HOOKS, HOOK), join(dir, HOOK));
    const first = quote(dir + delimiter);
    const launch = withEnv(
      { command: command.replace(/(?<=(?:^|[;&|(])\s*(?:export |env )?PYTHONPATH=)(?=\S)/g, () => first), env },
      { PYTHONPATH: [dir, env.PYTHONPATH].filter(Boolean).join(delimiter) },
    );
    if (!scripts.includes('PYTHONPATH')) return launch;
    const restore = `case $PYTHONPATH in ${quote(dir)}*) ;; *) export PYTHONPATH=${quote(dir)}\${PYTHONPATH:+:$PYTHONPATH} ;; esac`;
    return ['python', 'python3'].reduce((so, name) => wrapProgram(so, reportsDir, name, restore), launch);
  },

  // The names are those that pytest would give the same tests.
  read: (run) => readHookReports(run, 'unittest', '::'),
};
