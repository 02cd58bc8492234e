import { basename } from 'node:path';
import { isBusy } from '../../events/lane-state.ts';
import type { Race } from '../../lanes/race.ts';
import type { App } from '../app.ts';

export function finishedLanes({ lanes }: Race): string {
  return `${lanes.filter(({ state }) => state.turns > 0 && !isBusy(state)).length}/${lanes.length} done`;
}

function activityOf(race: Race): string {
  const { verdict } = race.results;
  if (race.busy) return race.phase === 'running' ? finishedLanes(race) : race.phase;
  if (verdict?.winner) return `winner ${verdict.winner}`;
  if (verdict && verdict.verdict !== 'unverified') return verdict.verdict.replace('_', ' ');
  return race.lanes.some(({ state }) => state.turns > 0) ? 'finished' : 'ready';
}

export function showTitle({ config, terminal }: App, race: Race): void {
  if (config.tui.title === 'off' || !terminal.held) return;
  const parts = config.tui.title.map((item) => (item === 'activity' ? activityOf(race) : basename(race.project.root)));
  terminal.screen.setTitle([...parts, 'chimera'].join(' · '));
}

/** Tells a user who is in another window that the race is waiting for them. */
export function notifyUser({ terminal }: App, race: Race): void {
  terminal.screen.notify(`Chimera: ${activityOf(race)} in ${basename(race.project.root)}`);
}
