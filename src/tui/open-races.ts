import type { RaceClient } from '../lanes/race/client.ts';
import { openRace } from '../lanes/race/open-race.ts';
import type { Config } from '../profiles/config/config.ts';

/** How the screen leaves the races that would end with it. */
export type QuitMode = 'detach' | 'cancelled' | 'interrupted';

/** The races that this screen has started or shown. Those that it started run on while it shows another. */
export class OpenRaces {
  readonly #config: Config;
  readonly #races = new Map<string, RaceClient>();

  constructor(config: Config) {
    this.#config = config;
  }

  add(race: RaceClient): void {
    this.#races.set(race.state.id, race);
  }

  /** Work that this screen starts in it ends with the screen, unless the user detaches it. */
  async open(id: string): Promise<RaceClient> {
    const known = this.#races.get(id);
    if (!known?.isTethered) return (await openRace(id, { config: this.#config })).useOwnProcess('tethered');
    await known.catchUp();
    return known;
  }

  /** For a race that has left the screen. If it is idle, nothing of it stays running. */
  async hide(race: RaceClient): Promise<void> {
    await race.setShown(false);
    if (!race.isBusy) await race.leave();
  }

  /** Those that are at work, and would be stopped by quitting. */
  async running(): Promise<RaceClient[]> {
    const tethered = [...this.#races.values()].filter(({ isTethered }) => isTethered);
    await Promise.all(tethered.map((race) => race.catchUp()));
    return tethered.filter(({ isBusy }) => isBusy);
  }

  /** Gives the races that go on. */
  async close(quitMode: QuitMode): Promise<RaceClient[]> {
    const races = [...this.#races.values()];
    await Promise.all(
      races.map(async (race) => {
        if (quitMode === 'detach' && race.canDetach) await race.detach();
        await race.close(quitMode === 'cancelled' ? quitMode : 'interrupted');
      }),
    );
    return races.filter(({ isBusy }) => isBusy);
  }
}
