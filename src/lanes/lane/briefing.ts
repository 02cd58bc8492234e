import type { RaceLane, TurnSummary } from '../../cohort/state/race-state.ts';

const TURNS_TOLD = 8;

/**
 * What to send a lane's worker: the user's message, after whatever the worker could not know. That is the turns that
 * other workers took, and any turn that was undone or redone since it last worked. With no news it is the message
 * alone, byte for byte.
 */
export function briefed({ worker, workers, turns }: RaceLane, message: string): string {
  const heard = workers.find(({ key }) => key === worker)?.heard ?? 0;
  // A conversation's worker that has heard nothing has no memory even of its own turns.
  const hasMemory = heard > 0 || worker === '';
  const news = turns
    .map((turn, at) => ({
      turn,
      isMissed: at >= heard && (turn.worker !== worker || !hasMemory),
      isRevised: turn.revised !== null && turn.revised.after >= heard,
    }))
    // A turn that failed before it did anything is no news; the user is probably about to ask again.
    .filter(({ turn, isMissed, isRevised }) => (isMissed || isRevised) && (turn.answer || turn.files))
    .slice(-TURNS_TOLD)
    .flatMap(({ turn, isMissed }) => describeTurn(turn, isMissed));
  if (news.length === 0) return message;
  return ['Earlier in this conversation:', ...news, '', 'The user now says:', message].join('\n');
}

function describeTurn({ task, label, answer, reason, files, revised }: TurnSummary, isMissed: boolean): string[] {
  const change = revised
    ? `The user has since ${revised.undone ? 'reverted' : 'restored'} its changes to`
    : 'It changed';
  return [
    `- The user asked: ${task}`,
    isMissed && answer && `  ${label} answered: ${answer}`,
    reason === 'cancelled' && '  The user stopped that turn before it had finished.',
    files && `  ${change}: ${files}`,
  ].filter((line): line is string => Boolean(line));
}
