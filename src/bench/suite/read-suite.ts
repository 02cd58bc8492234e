import { dirname, resolve } from 'node:path';
import picomatch from 'picomatch';
import { UsageError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';
import { expandHome } from '../../profiles/config/paths.ts';
import { pytestCommand } from './named-tests.ts';
import { readSweBench } from './swe-bench.ts';
import type { Task, TaskDefaults, TaskInFile } from './task.ts';
import { readTomlSuite } from './toml-suite.ts';

const MAX_TASKS = 10_000;

function withDefaults({ task, where }: TaskInFile, defaults: TaskDefaults): Task {
  const check = task.check ?? defaults.check ?? pytestCommand(task.mustPass);
  if (check === null && task.mustPass.length > 0) {
    throw new UsageError(`${where()}: its tests are not named as pytest names them, so Chimera cannot run them`, [
      'give the command that does with --check, or in a "check" field on the line',
    ]);
  }
  return {
    ...task,
    check,
    setup: task.setup ?? defaults.setup ?? null,
    timeoutS: task.timeoutS ?? defaults.timeout ?? null,
  };
}

function assertDistinct(entries: readonly TaskInFile[]): void {
  const seen = new Set<string>();
  for (const { task, where } of entries) {
    if (seen.has(task.name))
      throw new UsageError(`${where()}: an earlier task is also named "${oneLine(task.name, 80)}"`);
    seen.add(task.name);
  }
}

function named(entries: TaskInFile[], globs: readonly string[], path: string): TaskInFile[] {
  if (globs.length === 0) return entries;
  const matchers = globs.map((glob) => {
    const matches = picomatch(glob, { bash: true, dot: true });
    if (!entries.some(({ task }) => matches(task.name))) throw new UsageError(`no task of ${path} matches "${glob}"`);
    return matches;
  });
  return entries.filter(({ task }) => matchers.some((matches) => matches(task.name)));
}

export interface Suite {
  tasks: Task[];
  /** The suite file and the hidden tests of all its tasks, chosen or not. */
  withheld: string[];
}

export function readSuite(file: string, home: string, options: TaskDefaults & { only?: string[] } = {}): Suite {
  const path = resolve(file);
  const read = /\.(jsonl?|ndjson)$/i.test(path) ? readSweBench : readTomlSuite;
  const entries = read(path, (typed) => resolve(dirname(path), expandHome(typed, home)));
  if (entries.length === 0) {
    throw new UsageError(`${path} has no tasks`, ["`chimera bench init` makes a suite from a repository's history"]);
  }
  if (entries.length > MAX_TASKS)
    throw new UsageError(`${path} has ${entries.length} tasks; the limit is ${MAX_TASKS}`);
  assertDistinct(entries);
  return {
    tasks: named(entries, options.only ?? [], path).map((entry) => withDefaults(entry, options)),
    withheld: [...new Set([path, ...entries.flatMap(({ task }) => task.hiddenTests ?? [])])],
  };
}
