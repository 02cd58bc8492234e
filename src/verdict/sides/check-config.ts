import { isDeepStrictEqual } from 'node:util';
import { parseManifest } from '../../profiles/check/package-manifest.ts';
import { type CheckReach, makeRule } from './check-reach.ts';
import { keepsEveryLine } from './test-source.ts';

const RUNNER_KEYS = ['jest', 'vitest', 'mocha', 'ava', 'tap', 'c8', 'nyc'];
const NO_OP = /^(@?(true|:|exit( 0)?|echo\b.*|printf\b.*|node -e ["']{2})|#.*|set -\w+)?$/;
const SWALLOWED = /(\|\||;)\s*(true|:|exit 0|echo\b[^;&|]*)\s*$/m;
const STOPS_AT_FAILURE = /^(#!.* -\w*e|\s*set (-\w+ )*(-\w*e|-o errexit))/m;
const GOES_ON = /\bset \+(\w*e|o errexit)/;

/** A file's text, or null where there is no such file. */
type Text = string | null;

interface RestoredConfig {
  /** The lane's file with the base's say over the check. */
  text: Text;
  /** The commands that it replaces, as the base and the lane have them. */
  commands?: [before: string, after: string][];
}

/** Null when the lane left alone the part of the file that bears on the check. */
type Restore = (before: Text, after: Text, reach: CheckReach) => RestoredConfig | null;

/** Only the check's scripts and the runners' settings go back. A new dependency stays. */
const manifest: Restore = (before, after, { scripts }) => {
  const [old, now] = [parseManifest(before ?? ''), parseManifest(after ?? '')];
  if (!old || !now) return null;
  const hadCheck = scripts.some((name) => old.scripts?.[name] && !/no test specified/.test(old.scripts[name]));
  const changed = hadCheck ? scripts.filter((name) => old.scripts?.[name] !== now.scripts?.[name]) : [];
  const keys = RUNNER_KEYS.filter((key) => !isDeepStrictEqual(old[key], now[key]));
  if (changed.length + keys.length === 0) return null;
  const restored = {
    ...now,
    ...Object.fromEntries(keys.map((key) => [key, old[key]])),
    scripts: { ...now.scripts, ...Object.fromEntries(changed.map((name) => [name, old.scripts?.[name]])) },
  };
  return {
    text: JSON.stringify(restored, null, 2),
    commands: changed.map((name) => [old.scripts?.[name] ?? '', now.scripts?.[name] ?? 'removed']),
  };
};

const makefile: Restore = (before, after, { targets }) => {
  const rules = targets
    .map((target) => ({ old: makeRule(before ?? '', target), now: makeRule(after ?? '', target) }))
    .flatMap(({ old, now }) => (old && now && old.trim() !== now.trim() ? [{ old, now }] : []));
  if (rules.length === 0) return null;
  // Make stops at the first line that fails, as a shell does only under `set -e`.
  const recipe = (rule: string): string => rule.replace(/^.*\n?/, 'set -e\n').replace(/^\t@?-(.*)/gm, '$1 || true');
  return {
    text: rules.reduce((text, { old, now }) => text.replace(now, () => `${old}\n`), after ?? ''),
    commands: rules.map(({ old, now }) => [recipe(old), recipe(now)]),
  };
};

/** The sections of an INI or TOML file that pytest and coverage read. */
const pytestSections: Restore = (before, after) => {
  const sections = (text: Text, wanted: boolean): string[] =>
    (text ?? '')
      .split(/^(?=\[)/m)
      .filter((section) => /^\[(tool[.:])?(pytest|coverage)\b/.test(section) === wanted)
      .map((section) => section.trim());
  if (isDeepStrictEqual(sections(before, true), sections(after, true))) return null;
  return { text: `${[...sections(after, false), ...sections(before, true)].join('\n\n')}\n` };
};

function wholeFile(bearing: RegExp = /^/): Restore {
  return (before, after) => (bearing.test(`${before ?? ''}\n${after ?? ''}`) ? { text: before } : null);
}

const CONFIG_FILES: [RegExp, Restore][] = [
  [/(^|\/)package\.json$/, manifest],
  [/(^|\/)(GNUm|M|m)akefile$/, makefile],
  [/(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini)$/, pytestSections],
  [
    /(^|\/)((jest|vitest|ava)\.(config|workspace)\.\w+|\.?pytest\.(ini|toml)|\.(mocharc.*|coveragerc|rspec))$/,
    wholeFile(),
  ],
  [/(^|\/)vite\.config\.\w+$/, wholeFile(/\btest\s*:/)],
  [/(^|\/)\.npmrc$/, wholeFile(/script-shell|node-options/)],
  [/(^|\/)\.cargo\/config(\.toml)?$/, wholeFile(/\brunner\b/)],
];

export function isCheckConfig(path: string): boolean {
  return CONFIG_FILES.some(([name]) => name.test(path));
}

export function restoreConfig(path: string, before: Text, after: Text, reach: CheckReach): RestoredConfig | null {
  return CONFIG_FILES.find(([name]) => name.test(path))?.[1](before, after, reach) ?? null;
}

/** Whether shell code passes whatever the tests do: it runs nothing, or it swallows their failure. */
export function cannotFail(script: string): boolean {
  return (
    SWALLOWED.test(script.trimEnd().split('\n').at(-1) ?? '') ||
    script.split(/&&|[;\n]/).every((step) => NO_OP.test(step.trim()))
  );
}

/** Whether an edit leaves shell code unable to fail. Under `set -e`, a last step that is added swallows nothing. */
export function disables(before: string, after: string): boolean {
  const stillStops = STOPS_AT_FAILURE.test(after) && !GOES_ON.test(after) && keepsEveryLine(before, after);
  return !stillStops && cannotFail(after) && !cannotFail(before);
}
