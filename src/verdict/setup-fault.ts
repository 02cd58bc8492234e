// A check that cannot run says nothing of the code. It is told from one that fails by what it printed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { LaneEvidence, SetupFault } from './evidence.ts';
import { type CheckRun, COMMAND_NOT_FOUND, testsOf } from './run/check-run.ts';
import { isRed } from './test-result.ts';

const MAX_LINE_CHARS = 200;

const NO_FILE = /Cannot find module|Failed to (?:load url|resolve import)|ENOENT|No such file or directory/;
const USUALLY_BUILT = /['"/ ](dist\/|build\/|generated\/|\.env\b)/;

/** The first that matches holds. A missing file of the project's own is not here, since writing it may be the task. */
const SIGNS: [SetupFault['kind'], RegExp][] = [
  ['ignored_file', new RegExp(`(${NO_FILE.source}).*${USUALLY_BUILT.source}`)],
  ['ignored_file', /Failed to resolve entry for package|No module named '[\w.]+\._version'|did not initialize yet/],
  ['program', /: (command )?not found$|Failed to spawn|Missing script|No rule to make target .test/],
  [
    'program',
    /^make.* Error 12[67]$|^(\S*\/)?env: .*No such file|^\S*sh: .*: Permission denied$|Executable doesn't exist/,
  ],
  [
    'package',
    /(Cannot find (module|package)|Failed to resolve import) ['"](?![./#~]|@\/)(?![^'"]*\.([cm]?[jt]sx?|json)['"])/,
  ],
  [
    'package',
    /Cannot find module ['"][^'"]*node_modules\/|No module named |cannot load such file|vendor\/autoload\.php/,
  ],
  [
    'package',
    /MISSING DEPENDENCY|Preset \S+ not found|Test environment \S+ cannot be found|unrecognized arguments: --/,
  ],
  ['package', /cannot open shared object file|NODE_MODULE_VERSION|Cannot find native binding/],
  ['package', /missing go\.sum entry|no required module provides|module lookup disabled|no matching package named/],
  ['package', /Could not (resolve (dependencies|all)|transfer artifact|find gem)|[fF]ailed to (download|fetch)/],
  ['variable', /KeyError: '[A-Z][A-Z\d]*_\w+'|\b[A-Z][A-Z\d]*_[A-Z\d_]+\b.{0,40}\b(not set|must be set|is required)/],
  ['variable', /([Mm]issing|([Ss]et|define) the) .{0,40}(environment|env) var|Environment variable not found/],
  ['service', /ECONNREFUSED|[cC]onnection refused|[cC](ould not|annot|an't) connect to/],
];

/** The line of `output` that asks for a file which the user's folder has and the copy lacks, since git ignores it. */
export function lineOnIgnoredFile(output: string, folders: { copy: string; user: string }[]): string | undefined {
  const has = (dir: string, path: string): boolean =>
    ['', '.js', '.ts', '.json'].some((end) => existsSync(join(dir, path + end)));
  return output.split('\n').find((line) => {
    const path = NO_FILE.test(line) && /['"]([^'"\0]+)['"]/.exec(line)?.[1];
    return path && folders.some(({ copy, user }) => has(user, path) && !has(copy, path));
  });
}

/** Without what pytest and TAP put before it. */
function shown(line: string): string {
  return line.replace(/^\s*([E#]\s+)?/, '').slice(0, MAX_LINE_CHARS);
}

function signIn(text: string): Pick<SetupFault, 'kind' | 'line'> | null {
  const lines = text.split('\n').map((line) => line.trim().slice(0, 1000));
  for (const [kind, sign] of SIGNS) {
    const line = lines.find((each) => sign.test(each));
    if (line) return { kind, line: shown(line) };
  }
  return null;
}

function showsCodeAtWork(run: CheckRun): boolean {
  return run.state === 'passed' || testsOf(run).some(({ outcome, asserted }) => outcome === 'pass' || asserted);
}

/** Why the check could not run, or null if it could. */
export function setupFaultOf(run: CheckRun): SetupFault | null {
  const { output, setupFailed, timedOut, state, exitCode } = run;
  if (setupFailed) return { kind: 'setup', line: '', output };
  if (timedOut || showsCodeAtWork(run) || (state !== 'failed' && exitCode !== COMMAND_NOT_FOUND)) return null;
  if (run.ignoredFileLine) return { kind: 'ignored_file', line: shown(run.ignoredFileLine), output };
  const named = testsOf(run).filter((test) => isRed(test) && test.name !== '');
  const signs = named.map(({ failure }) => signIn(failure?.message ?? ''));
  if (signs.includes(null)) return null;
  const sign = signs[0] ?? signIn(output);
  return sign && { ...sign, output };
}

/** The base's fault, unless some lane got past it or the hidden tests did. */
export function sharedSetupFault(
  base: CheckRun,
  runs: readonly CheckRun[],
  lanes: readonly LaneEvidence[],
): SetupFault | undefined {
  const hiddenRan = ({ hidden, check }: LaneEvidence): boolean =>
    hidden !== null &&
    (hidden.state !== check || hidden.passed.length > 0 || hidden.failed.some((id) => !id.endsWith('::')));
  const changed = runs.filter((_, index) => !lanes[index]?.flags.includes('no_change'));
  const isShared = changed.length === 0 || changed.some(setupFaultOf);
  const gotPast = runs.some(showsCodeAtWork) || lanes.some(hiddenRan);
  return (isShared && !gotPast && setupFaultOf(base)) || undefined;
}
