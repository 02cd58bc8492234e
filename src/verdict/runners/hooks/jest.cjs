// Loaded first by the preload, and then by jest as a reporter.
const { addArguments, claim, report, show } = require('./report.cjs');

const STATUSES = { passed: 'pass', failed: 'fail' };

function describeThrown({ failureDetails, failureMessages }) {
  const [error] = failureDetails ?? [];
  const compared = error?.matcherResult ?? (error?.code === 'ERR_ASSERTION' ? error : undefined);
  const hasValues = compared !== undefined && ('expected' in compared || 'actual' in compared);
  const message = String(failureMessages[0]).replace(/\n\s+at [\s\S]*/, '');
  return {
    assertion: compared !== undefined || /^(Error: )?(expect|assert)[.(]/.test(message),
    message,
    stack: String(failureMessages[0]),
    expected: hasValues ? show(compared.expected) : null,
    actual: hasValues ? show(compared.actual) : null,
  };
}

module.exports = class Reporter {
  onTestResult(_test, { testFilePath: file, testResults, testExecError }) {
    if (testExecError) {
      const thrown = { assertion: false, message: String(testExecError.message), expected: null, actual: null };
      report({ file, titles: [], status: 'fail', thrown });
    }
    for (const test of testResults) {
      const status = STATUSES[test.status] ?? 'skip';
      const thrown = status === 'fail' ? describeThrown(test) : undefined;
      report({ file, titles: [...test.ancestorTitles, test.title], status, thrown });
    }
  }
};

module.exports.install = (reportsDir) => {
  claim(reportsDir, 'jest');
  const namesOne = process.argv.some((argument) => argument.startsWith('--reporters'));
  addArguments(...(namesOne ? [] : ['--reporters=default']), `--reporters=${__filename}`);
};
