import { type RaceState, resultsOf } from '../../cohort/state/race-state.ts';
import type { Answer } from '../../verdict/verdict.ts';
import { send } from '../api/client.ts';
import { useAction } from './use-action.ts';

/** Answers a test, a probe or a behaviour, for the results that are shown. Null takes the answer back. */
export function useAnswer(
  race: RaceState,
  onAnswered?: () => void,
): { answer(id: string, given: Answer | null): void; error: string | null } {
  const { run, error } = useAction();
  const answer = (dispute: string, given: Answer | null): void =>
    run(() => send(race, { type: 'answer', dispute, answer: given, results: resultsOf(race) }).then(onAnswered));
  return { answer, error };
}
