/** For a sandboxed command that fails with no worker's change to blame. It is never run unconfined to find out. */
export const SANDBOX_HINT =
  'The sandbox may be the cause: `sandbox_check = false` under [race] in your own config runs checks and set-up without it.';
export const FAILS_ON_BASE_HINT = `The check fails on the base too. ${SANDBOX_HINT}`;
