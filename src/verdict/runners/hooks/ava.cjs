// AVA has no reporter interface, and its TAP output does not name files, so this listens to the status of its run.
const { fileURLToPath, pathToFileURL } = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { claim, report } = require('./report.cjs');

function describeThrown({ assertion, name, message, stack, formattedDetails, values, formattedError }) {
  const details = (formattedDetails ?? values ?? []).flatMap(({ label, formatted }) => [label, formatted]);
  const text = stripVTControlCharacters([message, formattedError, ...details].filter(Boolean).join('\n'));
  const [, actual, expected] = /^Difference.*\n- (.*)\n\+ (.*)$(?!\n)/m.exec(text) ?? [];
  return {
    assertion: Boolean(assertion) || (name === 'AssertionError' && !text.includes('in test')),
    message: text,
    stack,
    expected,
    actual,
  };
}

/** By file and title, the tests that have no result yet. Those that `.only` left out never get one. */
const waiting = new Map();

function onEvent({ type, testFile, title = '', err, skip, todo }) {
  if (!testFile) return;
  const file = testFile.startsWith('file:') ? fileURLToPath(testFile) : testFile;
  const name = title.replace(/^beforeEach hook for /, '');
  const test = { file, titles: name ? [name] : [] };
  const key = JSON.stringify(test);
  if (type === 'declared-test') waiting.set(key, { ...test, status: 'skip' });
  if (type === 'selected-test' && !skip && !todo) {
    waiting.set(key, { ...test, status: 'error', thrown: { message: 'The test did not finish.' } });
  }
  if (!/^(test-passed|test-failed|hook-failed|uncaught-exception)$/.test(type)) return;
  waiting.delete(key);
  report({ ...test, status: type === 'test-passed' ? 'pass' : 'fail', thrown: err && describeThrown(err) });
}

exports.install = async (reportsDir, program) => {
  const status = await import(new URL('../lib/run-status.js', pathToFileURL(program))).catch(() => null);
  const prototype = status?.default?.prototype;
  const emit = prototype?.emitStateChange;
  // A version of AVA that is built otherwise gives only its exit status.
  if (!emit) return;
  claim(reportsDir, 'ava');
  prototype.emitStateChange = function (event) {
    onEvent(event);
    return emit.call(this, event);
  };
  process.on('exit', () => {
    for (const test of waiting.values()) report(test);
  });
};
