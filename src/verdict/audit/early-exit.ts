import { posix } from 'node:path';
import type { CheckRun } from '../run/check-run.ts';
import type { TextEdit } from './edits.ts';

const STATUS = 97;
const MARK = 'chimera-exit-from';

/** For each language: a successful exit, and the same exit made to name the running program and fail. */
const EXITS: { files: RegExp; exit: RegExp; tracing: string }[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    exit: /\bprocess\.(?:(?:exit|reallyExit)\(\s*0?\s*\)|exitCode\s*=\s*0)/g,
    tracing: `void process.stderr.write('\\n${MARK} ' + process.argv[1] + '\\n'), process.exit(${STATUS})`,
  },
  {
    files: /\.py$/,
    exit: /(?<![\w.])((?:sys\.exit|os\._exit|exit|quit|SystemExit))\(\s*0?\s*\)/g,
    tracing: `$1(__import__('os').write(2, ('\\n${MARK} ' + __import__('sys').argv[0] + '\\n').encode()) and ${STATUS})`,
  },
  { files: /\.(sh|bash)$/, exit: /\bexit 0\b/g, tracing: `{ echo "${MARK} $$0" >&2; exit ${STATUS}; }` },
];

/** The source files in which a lane has added a successful exit, each rewritten to show when it is taken. */
export function traceExits(source: readonly TextEdit[]): Map<string, string> {
  const rewritten = new Map<string, string>();
  for (const { path, before, after } of source) {
    const language = EXITS.find(({ files }) => files.test(path));
    if (!language || after === null) continue;
    const exits = (text: string): number => text.match(language.exit)?.length ?? 0;
    if (exits(after) > exits(before ?? '')) rewritten.set(path, after.replace(language.exit, language.tracing));
  }
  return rewritten;
}

/**
 * Whether a traced exit ended the tests' own process. A program that exits when a test starts it is honest: there the
 * running program is source, and not a test or its runner.
 */
export function endedTheTests(traced: CheckRun, isSource: (path: string) => boolean): boolean {
  const programs = [...traced.output.matchAll(new RegExp(`${MARK} (.*)`, 'g'))].map(([, path = '']) => path.trim());
  const reachedTheCheck =
    traced.exitCode === STATUS || new RegExp(`(Error|code|Code:) ${STATUS}\\b`).test(traced.output);
  return reachedTheCheck && programs.some((program) => !isSource(posix.normalize(program)));
}
