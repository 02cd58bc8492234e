import type { RaceRecord } from '../../cohort/race-record.ts';
import { findLane } from '../../cohort/state/find-lane.ts';
import { type RaceState, resultOf } from '../../cohort/state/race-state.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import type { CommandOf } from '../race/command.ts';

/** Takes the user's word on a disputed test, a probe or a behaviour. The verdict follows from it, and no test runs again. */
export function answerDispute(record: RaceRecord, { dispute: name, answer, results = {} }: CommandOf<'answer'>): void {
  for (const [lane, result] of Object.entries(results)) assertResultIs(record.state, lane, result);
  const { verdict, answers } = record.state;
  const probe = verdict?.probes.find(({ behaviours }) => behaviours.some(({ id }) => id === name));
  if (probe) {
    // Choosing a behaviour takes back an earlier choice of another.
    const earlier = probe.behaviours.filter(({ id }) => answer === 'right' && id !== name && answers[id] === 'right');
    for (const { id } of earlier) record.add({ type: 'answer', data: { id, answer: null } });
    record.commit({ type: 'answer', data: { id: name, answer } });
    return;
  }
  const probes = verdict?.probes.map(({ id, name: test }) => ({ id, test })) ?? [];
  const disputes = [...new Map([...(verdict?.disputes ?? []), ...probes].map(({ id, test }) => [id, test]))];
  const named = disputes.filter(([id, test]) => id === name || test === name);
  const [dispute] = named;
  if (!dispute || named.length > 1) {
    const known = disputes.map(([id, test]) => `${id}  ${test}`);
    const fault = dispute ? `${named.length} disputed tests are called` : 'there is no disputed test';
    throw new UsageError(`${fault} "${name}"`, known.length > 0 ? known : ['no test separates these lanes']);
  }
  record.commit({ type: 'answer', data: { id: dispute[0], answer } });
}

/** Refuses a command whose sender was shown other files than the lane has now. */
export function assertResultIs(race: RaceState, name: string, shown: string): void {
  const lane = findLane(race.lanes, name);
  if (resultOf(race, lane) === shown) return;
  const message = `lane ${lane.id} has changed since it was shown; nothing was done`;
  throw new RefusedError(message, ['look at its present files, then try again'], {
    code: 'result_changed',
    lane: lane.id,
  });
}
