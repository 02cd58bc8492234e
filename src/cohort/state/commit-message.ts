import { oneLine, plainText } from '../../events/plain-text.ts';
import type { RaceLane, RaceState } from './race-state.ts';

const SUBJECT_CHARS = 72;
const MAX_SUMMARY_CHARS = 2000;

/** What a lane said of its work in each turn that it completed, oldest first. */
export function summaryOf({ turns, state }: RaceLane): string {
  const earlier = turns.slice(0, -1).filter(({ reason }) => reason === 'completed');
  const answers = [...earlier.map(({ answer }) => answer), state.reason === 'completed' ? state.answer : ''];
  const text = plainText([...new Set(answers.map((answer) => answer.trim()))].filter(Boolean).join('\n\n'));
  return text.length > MAX_SUMMARY_CHARS ? `${text.slice(0, MAX_SUMMARY_CHARS).toWellFormed()}…` : text;
}

/** The message for a commit of this lane, unless the user gives another. */
export function commitMessage(race: RaceState, lane: RaceLane): string {
  const source = `Lane ${lane.id} (${lane.label}) of race ${race.id}.`;
  return [oneLine(race.title ?? '', SUBJECT_CHARS), summaryOf(lane), source].filter(Boolean).join('\n\n');
}
