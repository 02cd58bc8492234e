import { basename } from 'node:path';
import { waitingLanes } from '../../cohort/state/race-state.ts';
import { isBusy } from '../../events/lane-state.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import type { App } from '../app.ts';

export function finishedLanes({ state: { lanes } }: RaceClient): string {
  return `${lanes.filter(({ state }) => state.turns > 0 && !isBusy(state)).length}/${lanes.length} done`;
}

function activityOf(race: RaceClient): string {
  const { verdict } = race.state;
  const waiting = waitingLanes(race.state).map(({ id }) => id);
  if (waiting.length > 0) return `${waiting.join(', ')} waiting for you`;
  if (race.isBusy) return race.state.phase === 'running' ? finishedLanes(race) : race.state.phase;
  if (verdict?.winner) return `winner ${verdict.winner}`;
  if (verdict && verdict.verdict !== 'unverified') return verdict.verdict.replace('_', ' ');
  return race.state.lanes.some(({ state }) => state.turns > 0) ? 'finished' : 'ready';
}

export function showTitle({ config, terminal }: App, race: RaceClient): void {
  if (config.tui.title === 'off' || !terminal.held) return;
  const parts = config.tui.title.map((item) => (item === 'activity' ? activityOf(race) : basename(race.state.source)));
  terminal.screen.setTitle([...parts, 'chimera'].join(' · '));
}

/** Tells a user who is in another window that the race is waiting for them. */
export function notifyUser({ terminal }: App, race: RaceClient): void {
  terminal.screen.notify(`Chimera: ${activityOf(race)} in ${basename(race.state.source)}`);
}
