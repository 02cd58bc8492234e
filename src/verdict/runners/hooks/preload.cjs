// Node loads this ahead of every program in a check. The hooks run inside the project's own Node, so they are plain
// JavaScript with no dependencies.
const { readFileSync, realpathSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

/** Each hook, by the end of the path of its runner's program. */
const HOOKS = {
  jest: /\/jest(\.js)?$/,
  vitest: /\/vitest(\.mjs)?$/,
  mocha: /\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/,
  ava: /\/ava\/entrypoints\/cli\.m?js$/,
  turbo: /\/turbo\/bin\/turbo$/,
};

function realPathOf(program) {
  try {
    return realpathSync(program);
  } catch {
    // Yarn runs programs from inside a zip file.
    return program ?? '';
  }
}

function runsNodeTests(program) {
  if (!process.allowedNodeEnvironmentFlags.has('--test-reporter')) return false;
  if (process.execArgv.includes('--test')) return true;
  try {
    return !/node_modules/.test(program) && /['"]node:test['"]/.test(readFileSync(program, 'utf8'));
  } catch {
    return false;
  }
}

module.exports = (reportsDir) => {
  // With the variable set, this process belongs to a runner that already reports, or to one of its tests.
  if (!isMainThread || process.env.CHIMERA_REPORT) return;
  const program = realPathOf(process.argv[1]);
  const known = Object.keys(HOOKS).find((name) => HOOKS[name].test(program));
  const hook = known ?? (runsNodeTests(program) ? 'node-test' : null);
  if (hook) require(`./${hook}.cjs`).install(reportsDir, program);
};
