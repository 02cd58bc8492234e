import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRace } from '../../src/cohort/load-race.ts';
import { foldRace } from '../../src/cohort/state/fold-race.ts';
import type { RaceState } from '../../src/cohort/state/race-state.ts';
import { ChimeraError } from '../../src/events/errors.ts';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import type { RaceCommand } from '../../src/lanes/race/command.ts';
import { openRace } from '../../src/lanes/race/open-race.ts';
import { repoWith } from '../kit/repo.ts';
import { hangs, puts, raceOf, round, worker } from './kit.ts';

const lane = fc.constantFrom('A', 'B');
const lanes = fc.option(fc.uniqueArray(lane, { minLength: 1 }), { nil: undefined });
const is = fc.constant;

const anyCommand: fc.Arbitrary<RaceCommand> = fc.oneof(
  { weight: 4, arbitrary: fc.record({ type: is('send'), text: fc.constantFrom('good', 'bad', 'wait'), lanes }) },
  fc.record({ type: is('cancel'), lanes }),
  fc.record({ type: fc.constantFrom('fork', 'clear', 'land', 'open_folder'), lane }),
  fc.record({ type: fc.constantFrom('retry', 'recheck', 'undo', 'redo') }),
  fc.record({ type: is('set_budget'), budget: fc.record({ max_steps: fc.integer({ min: 1, max: 9 }) }) }),
);

/** `settle` waits for the round's end, so that the next command meets an idle race as often as a busy one. */
const anySteps = fc.array(fc.record({ command: anyCommand, settle: fc.boolean() }), { minLength: 8, maxLength: 14 });

const writesItsTask = worker((job) => (job.task === 'wait' ? hangs(job) : puts('task.txt', job.task)(job)));

/** Folds the events as a page does. The function that it gives ends that, and gives the state as JSON would carry it. */
function watch(race: RaceClient): () => Promise<unknown> {
  let state: RaceState | null = null;
  const stop = race.listen((event) => {
    expect(event.seq).toBe((state?.seq ?? 0) + 1);
    state = foldRace(state, JSON.parse(JSON.stringify(event)));
  }, 0);
  return async () => {
    await stop();
    return asJson(state);
  };
}

function asJson(state: RaceState | null): unknown {
  return JSON.parse(JSON.stringify(state));
}

/** Resolves when nothing more would happen without another command. */
async function settled(race: RaceClient): Promise<void> {
  const isWaiting = (): boolean => race.state.lanes.some(({ state }) => state.open && state.task === 'wait');
  await expect.poll(() => !race.isBusy || isWaiting()).toBe(true);
}

function ignoreRefusal(error: unknown): void {
  if (!(error instanceof ChimeraError)) throw error;
}

test('after any commands, a live viewer, a late viewer and the stored race have the same state', async () => {
  const holds = fc.asyncProperty(anySteps, fc.nat(7), async (steps, lateAt) => {
    const race = await raceOf(repoWith(), { a: writesItsTask, b: writesItsTask }, { check: 'grep good task.txt' });
    const viewers = [watch(race)];
    await round(race, 'bad');

    for (const [at, { command, settle }] of steps.entries()) {
      if (at === lateAt) viewers.push(watch(await openRace(race.state.id, { config: race.config })));
      await race.send(command).catch(ignoreRefusal);
      if (settle) await settled(race);
    }
    await race.send({ type: 'refresh' });
    await race.close();

    const stored = await loadRace(race.dir, race.masker);
    expect(stored).toMatchObject({ rebuilt: null, isDamaged: false });
    expect(asJson(race.state)).toEqual(asJson(stored.state));
    for (const stateOf of viewers) expect(await stateOf()).toEqual(asJson(stored.state));
  });
  await fc.assert(holds, { numRuns: 6, endOnFailure: true });
});
