const { addArguments } = require('./report.cjs');

// Turbo ends the other packages' tests at the first failure, so which of them report would depend on the machine's load.
exports.install = () => {
  const runsTasks = /^(run$|test)/.test(process.argv[2]);
  if (runsTasks && !process.argv.some((argument) => argument.startsWith('--continue'))) addArguments('--continue');
};
