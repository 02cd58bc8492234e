// Loaded first by the preload, and then by node:test as a reporter.
const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { claim, report, show } = require('./report.cjs');

/** Node wants a destination for each reporter as soon as there are two. */
function reporterFlags() {
  const given = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
  const usual = Number.parseInt(process.versions.node, 10) >= 23 ? 'spec' : 'tap';
  return [
    ...(given.includes('--test-reporter') ? [] : [`--test-reporter=${usual}`]),
    ...(given.includes('--test-reporter-destination') ? [] : ['--test-reporter-destination=stdout']),
    `--test-reporter=${__filename}`,
    '--test-reporter-destination=stderr',
  ];
}

function describeThrown(error) {
  const cause = error?.cause ?? error;
  const assertion = cause?.code === 'ERR_ASSERTION' || cause?.name === 'AssertionError';
  const compared = assertion && !/throws|rejects|fail/i.test(cause.operator) && 'actual' in cause;
  return {
    assertion: assertion && !(cause.actual instanceof Error) && error.failureType !== 'hookFailed',
    message: String(cause?.message ?? cause),
    stack: cause?.stack,
    expected: compared ? show(cause.expected) : null,
    actual: compared ? show(cause.actual) : null,
  };
}

function reportEnd({ name, file = process.argv[1], nesting, skip, todo, details }, titles) {
  const path = file.startsWith('file:') ? fileURLToPath(file) : file;
  const wrong = details.error?.failureType === 'cancelledByParent' ? 'error' : 'fail';
  const status = skip || todo ? 'skip' : details.error ? wrong : 'pass';
  const isFile = nesting === 0 && resolve(name) === path;
  report({ file: path, titles: isFile ? [] : titles, status, thrown: details.error && describeThrown(details.error) });
}

module.exports = async function* reporter(events) {
  const open = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') {
      if (open[data.nesting - 1]) open[data.nesting - 1].isParent = true;
      open.splice(data.nesting, open.length, { name: data.name, isParent: false });
    }
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const isParent = data.details.type === 'suite' || open[data.nesting]?.isParent;
    const failedItself = type === 'test:fail' && data.details.error?.failureType !== 'subtestsFailed';
    if (isParent && !failedItself) continue;
    reportEnd(data, [...open.slice(0, data.nesting).map(({ name }) => name), data.name]);
  }
  yield '';
};

// Node has read its flags by now, so the only way to add a reporter is to start it again.
module.exports.install = (reportsDir) => {
  claim(reportsDir, 'node-test');
  const args = [...process.execArgv, ...reporterFlags(), ...process.argv.slice(1)];
  process.exit(require('node:child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);
};
