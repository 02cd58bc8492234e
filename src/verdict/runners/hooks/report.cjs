const { appendFileSync } = require('node:fs');
const { join } = require('node:path');
const { inspect } = require('node:util');

/** Starts this process's report and gives its path. Its children inherit the variable, and so start none of their own. */
exports.claim = (reportsDir, runner) => {
  process.env.CHIMERA_REPORT = join(reportsDir, `${runner}-${Date.now()}-${process.pid}.jsonl`);
  appendFileSync(process.env.CHIMERA_REPORT, '');
  return process.env.CHIMERA_REPORT;
};

/** `result` is {file, titles, status, thrown}. Without titles it stands for the whole file. */
exports.report = (result, path = process.env.CHIMERA_REPORT) => appendFileSync(path, `${JSON.stringify(result)}\n`);

exports.show = (value) => inspect(value, { depth: 6, breakLength: 100 });

exports.addArguments = (...flags) => {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
};
