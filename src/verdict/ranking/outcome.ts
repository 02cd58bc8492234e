import type { Verdict } from '../verdict.ts';

/** Whether there is a winner, and nothing shows that it did the task. No view may make that look like a proven win. */
export function isUnprovenWin(verdict: Verdict | null): boolean {
  return verdict?.lanes.some(({ id, proven }) => id === verdict.winner && !proven) ?? false;
}

/** What to add wherever the winner is named. It is empty for a proven win. */
export function winQualifier(verdict: Verdict | null): string {
  if (!isUnprovenWin(verdict)) return '';
  return verdict?.basis === 'default' ? ' by default' : ', unproven';
}
