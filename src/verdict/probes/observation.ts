import type { Outcome } from '../evidence.ts';

/** One run of a probe, or of a command that the user tries. */
export interface Observation {
  /** Null when it ran out of time or a signal ended it. */
  exit: number | null;
  output: string;
}

/** The results on which a command did the same. */
export interface TriedGroup extends Observation {
  lanes: string[];
}

const UNIT = '(?:[nµum]s|s|secs?|seconds?)\\b';
const NUMBER = '\\d+(?:\\.\\d+)?';

/** A bare `90s` or `500ms` is left alone, since it may be what the code under test gives. */
const NOISE = new RegExp(
  [
    `\\b(?:in|took|after|time|elapsed|duration)\\W{1,3}${NUMBER} ?${UNIT}`,
    `\\b(?:duration_ms|elapsed|real|user|sys)[:=\\s]{1,3}(?:\\d+m)?\\d+\\.\\d+s?`,
    `[(\\[]${NUMBER} ?${UNIT}[)\\]]`,
    `\\b\\d+\\.\\d{2,} ?${UNIT}`,
    // The address in an object's default description, and a name that `mktemp` made up.
    '\\bat 0x[0-9a-f]{6,}',
    '\\$TMPDIR/[^\\s/]+',
  ].join('|'),
  'gi',
);

/** Two runs behaved alike if this is the same for both. */
export function behaviourOf({ exit, output }: Observation): string {
  return `${exit} ${output.replace(NOISE, '~')}`;
}

export function outcomeOf({ exit }: Observation): Outcome {
  if (exit === 0) return 'pass';
  return exit === 1 ? 'fail' : 'n/a';
}
