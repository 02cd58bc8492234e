// A race that tests leave open, and scripted examiners for it. The task is that clamp.sh gives 0 for a negative number.
import { type Step, writes } from './agents.ts';
import { repoWith } from './repo.ts';

export const TASK = 'Make clamp.sh print 0 for a negative number.';

export const clampRepo = (): string => repoWith({ 'clamp.sh': 'echo "$1"\n' });

/** `cases` are branches of a shell `case` on the number. */
export function clamps(cases: string): Step[] {
  return writes({ 'clamp.sh': `case "$1" in ${cases} *) echo "$1";; esac\n` });
}

export const RIGHT = clamps('-*) echo 0;;');
/** It handles only the one example. */
export const WRONG = clamps('-1) echo 0;;');

export function probe(input: string, wanted?: string): string {
  const verdict = wanted === undefined ? '' : `[ "$got" = ${wanted} ]\n`;
  return `# ${input} gives ${wanted ?? 'something'}\n# The task says so\ngot=$(sh clamp.sh ${input})\necho "$got"\n${verdict}`;
}

/** The steps of an examiner that writes these scripts, by name. */
export function writesProbes(scripts: Record<string, string>): Step[] {
  return writes(Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`probes/${name}.sh`, text])));
}

export const FINDS_IT = writesProbes({ example: probe('-1', '0'), negative: probe('-7', '0') });
