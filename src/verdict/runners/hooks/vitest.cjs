// Vitest loads a reporter through Vite, which needs it to be an ES module.
const { join } = require('node:path');
const { addArguments, claim } = require('./report.cjs');

exports.install = (reportsDir) => {
  claim(reportsDir, 'vitest');
  const namesOne = process.argv.some((argument) => argument.startsWith('--reporter'));
  addArguments(...(namesOne ? [] : ['--reporter=default']), `--reporter=${join(__dirname, 'vitest-reporter.mjs')}`);
};
