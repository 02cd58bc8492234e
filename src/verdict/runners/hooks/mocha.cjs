// Mocha takes only one reporter, which is the project's to choose, so this listens to its runner instead.
const { createRequire } = require('node:module');
const { claim, report, show } = require('./report.cjs');

const STATUSES = { pass: 'pass', fail: 'fail', pending: 'skip' };

function describeThrown(error) {
  const assertion = error?.code === 'ERR_ASSERTION' || /^Assert/.test(error?.name);
  const compared = assertion && !/throws|rejects|fail/i.test(error.operator) && error.expected !== undefined;
  return {
    assertion,
    message: String(error?.message ?? error),
    stack: error?.stack,
    expected: compared ? show(error.expected) : null,
    actual: compared ? show(error.actual) : null,
  };
}

/** Mocha drops the tests that a failed `before` or `beforeEach` stood ahead of, without a word. */
function testsStoppedBy(hook) {
  const tests = [];
  hook.parent?.eachTest?.((test) => tests.push(test));
  const stopped = tests.filter((test) => !test.state && !test.isPending());
  return stopped.length > 0 ? stopped : [hook];
}

function listen({ Runner }, reportsDir) {
  const { emit } = Runner.prototype;
  let outermost;
  let path;
  Runner.prototype.emit = function (event, subject, error, ...rest) {
    if (event === 'start' && !outermost) {
      outermost = this;
      path = claim(reportsDir, 'mocha');
    }
    if (this === outermost && Object.hasOwn(STATUSES, event)) {
      const thrown = event === 'fail' ? describeThrown(error) : undefined;
      for (const test of subject.type === 'hook' ? testsStoppedBy(subject) : [subject]) {
        const file = test.file ?? test.parent?.file ?? process.cwd();
        report({ file, titles: test.titlePath(), status: STATUSES[event], thrown }, path);
      }
    }
    return emit.call(this, event, subject, error, ...rest);
  };
}

/** One `.only` would hide the tests of every other file, and `--bail` all those after a failure. */
function runEveryTest({ Suite }) {
  Suite.prototype.hasOnly = () => false;
  Suite.prototype.bail = function (...value) {
    return value.length > 0 ? this : false;
  };
}

exports.install = (reportsDir, program) => {
  try {
    const exported = createRequire(program)(program.replace(/\/(bin|lib\/cli)\/[^/]+$/, ''));
    const mocha = exported.default ?? exported;
    listen(mocha, reportsDir);
    runEveryTest(mocha);
  } catch {
    // A version of mocha that is built otherwise still runs, and gives only its exit status.
  }
};
