import type { Failure } from '../evidence.ts';
import type { CheckedFiles } from './checked-files.ts';
import type { Reported, Runner } from './runner.ts';

const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*\)|Doc-tests \S+)$/m;
const RESULT = /^test (.+) \.\.\. (ok|FAILED|ignored)\b/gm;
const LOG = /^---- (.+) stdout ----\n([\s\S]*?)(?=^---- |^failures:$)/gm;
const DOCTEST = /^(\S+) - (.*?) ?\(line \d+\)/;
const PANIC = /panicked at (?:'.*', )?(\S+?):(\d+):\d+:?\n?(.*)/;
const LITERAL_FIRST = /assert_eq!\(\s*(-?\d|b?["']|(true|false|None)\b|(Some|Ok|Err)\(|vec!|&?\[)/;
/** Panics that the language raises, as opposed to those of an assertion. */
const CRASH = /^(called `|index out of bounds|attempt to |not yet implemented|not implemented|internal error)/;

/** Rust has no rule for which side of `assert_eq!` is expected, so a literal on the left tells. */
function failureOf(log: string, source: string): Failure {
  const [, left = null, right = null] = /^ *left: (.+)\n *right: (.+)/m.exec(log) ?? [];
  const line = Number(PANIC.exec(log)?.[2]);
  const [assertion = ''] = source
    .split('\n')
    .slice(line - 1, line + 1)
    .join('')
    .split(';');
  const [expected, actual] = LITERAL_FIRST.test(assertion) ? [left, right] : [right, left];
  return { message: log.replace(/^note: run with .*/m, '').trim(), expected, actual };
}

/** An assertion panics in the test's own file. A panic anywhere else is the source going wrong. */
function isAssertion(log: string, file: string): boolean {
  if (log.includes('did not panic as expected')) return true;
  const [, place, , words = ''] = PANIC.exec(log) ?? [];
  if (!place || CRASH.test(words)) return false;
  return `/${file}`.endsWith(`/${place}`) || /(^|\/)tests\//.test(place);
}

/** Cargo names only the top file of a target, and from its own crate. The test is in that file or in a module near it. */
function fileOf(title: string, target: string, files: CheckedFiles, defined: Map<string, string[]>): string {
  const tops = files.endingIn(target);
  const homes = defined.get(title) ?? [];
  const isNear = (home: string): boolean => tops.some((top) => home.startsWith(top.replace(/[^/]*$/, '')));
  return homes.find((home) => tops.includes(home)) ?? homes.find(isNear) ?? tops[0] ?? target;
}

function targetResults(target: string, text: string, files: CheckedFiles, defined: Map<string, string[]>): Reported[] {
  const logs = new Map([...text.matchAll(LOG)].map(([, name, log = '']) => [name, log]));
  return [...text.matchAll(RESULT)].map(([, printed = '', status]) => {
    const path = printed.replace(/ - should panic$/, '');
    const [, documented, item] = DOCTEST.exec(printed) ?? [];
    const title = path.split('::').at(-1) ?? '';
    // A doctest is named without its line, which any edit above it would change.
    const test = documented
      ? { file: files.endingIn(documented)[0] ?? documented, name: `doctest ${item}`.trim(), title: '' }
      : { file: fileOf(title, target, files, defined), name: printed, title };
    if (status !== 'FAILED') return { ...test, outcome: status === 'ok' ? 'pass' : 'skip' };
    const log = logs.get(path) ?? '';
    return {
      ...test,
      outcome: 'fail',
      asserted: isAssertion(log, test.file),
      failure: failureOf(log, files.text(test.file)),
    };
  });
}

export const cargo: Runner = {
  instrument: ({ command, env }) => ({
    command: command.replace(/\bcargo test(?![\w-])[^;&|\n]*/g, (call) =>
      call.replace(/ (-q|--quiet|--no-fail-fast)(?= |$)/g, '').replace('cargo test', '$& --no-fail-fast'),
    ),
    env,
  }),

  read({ output, files }) {
    const [, ...parts] = output.split(TARGET);
    if (parts.length === 0 || files.endingIn('Cargo.toml').length === 0) return [];
    const defined = files.definitions(files.matching(/\.rs$/), /\bfn (\w+)\s*\(\s*\)/g);
    const targets = parts.map((text, index) =>
      index % 2 ? targetResults(parts[index - 1] ?? '', text, files, defined) : [],
    );
    return [targets.flat()];
  },
};
