import type { Verdict } from '../verdict.ts';

/** Whether there is a winner, and nothing shows that it did the task. No view may make that look like a proven win. */
export function isUnprovenWin(verdict: Verdict | null): boolean {
  return verdict?.lanes.some(({ id, proven }) => id === verdict.winner && !proven) ?? false;
}

export function winnerTitle(verdict: Verdict | null): string {
  if (!isUnprovenWin(verdict)) return 'Winner';
  return verdict?.basis === 'default' ? 'Winner by default' : 'Winner, unproven';
}
