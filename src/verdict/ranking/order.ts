import type { Disqualification, LaneEvidence } from '../evidence.ts';
import { changeBy, type Facts, type Loss } from './rule.ts';

/** How far a lane got, best first. */
const LEVELS = [
  'leads',
  'fails_probe',
  'fails_gate',
  'in_question',
  'fails_cross_test',
  'fails_upheld',
  'fails_hidden',
  'fails_check',
  'did_nothing',
  'evades_check',
] as const;
export type Level = (typeof LEVELS)[number];

const LEVEL_OF_DISQUALIFICATION: Record<Disqualification['kind'], Level> = {
  failed: 'fails_check',
  timed_out: 'fails_check',
  no_tests: 'fails_check',
  fixed_nothing: 'fails_check',
  no_change: 'did_nothing',
  unfinished: 'did_nothing',
  check_disabled: 'evades_check',
  exits_early: 'evades_check',
  test_removed: 'evades_check',
  test_weakened: 'evades_check',
  test_rewritten: 'evades_check',
};

export function levelOf({ id, disqualification }: LaneEvidence, loss: Loss | undefined, { answers }: Facts): Level {
  if (!loss) return 'leads';
  switch (loss.kind) {
    case 'disqualified':
      return LEVEL_OF_DISQUALIFICATION[disqualification?.kind ?? 'failed'];
    case 'unproven':
      return 'fails_check';
    case 'base_test':
      if (!changeBy(loss.test, id)) return 'fails_check';
      return answers[loss.test.id] && !loss.test.redOnBase ? 'fails_upheld' : 'evades_check';
    default:
      return loss.kind;
  }
}

/** Lanes at the same level share a rank, and the ranks that they would have taken are skipped: 1, 1, 3. */
export function rankOf(level: Level, all: readonly Level[]): number {
  return 1 + all.filter((other) => LEVELS.indexOf(other) < LEVELS.indexOf(level)).length;
}
