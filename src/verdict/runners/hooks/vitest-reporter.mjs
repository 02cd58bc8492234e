import { createRequire } from 'node:module';

const { report } = createRequire(import.meta.url)('./report.cjs');

function describeThrown({ name, message, expected, actual, stack }) {
  const hasValues = typeof expected === 'string' && typeof actual === 'string' && expected !== actual;
  return {
    assertion: name === 'AssertionError' || /^Snapshot .* mismatched/.test(message),
    message: String(message),
    stack,
    expected: hasValues ? expected : null,
    actual: hasValues ? actual : null,
  };
}

function reportTask(task, file, titles) {
  const { state, errors: [error] = [] } = task.result ?? {};
  const status = state === 'pass' || state === 'fail' ? state : 'skip';
  const thrown = status === 'fail' && error ? describeThrown(error) : undefined;
  // A file or suite has an error of its own when it did not load, or when one of its hooks failed.
  if (!task.tasks || thrown) report({ file, titles, status, thrown });
  for (const child of task.tasks ?? []) reportTask(child, file, [...titles, child.name]);
}

export default class Reporter {
  #done = false;

  /** Vitest 3 and later. */
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }

  /** Vitest 3 and earlier. */
  onFinished(files = []) {
    if (this.#done) return;
    this.#done = true;
    for (const file of files) reportTask(file, file.filepath, []);
  }
}
