import type { AttachedFile } from '../lanes/race/attachments.ts';
import type { RaceClient } from '../lanes/race/client.ts';
import type { RaceOptions } from '../lanes/race/options.ts';
import { collectGarbage } from '../process/heap.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { App } from './app.ts';
import { showRace } from './race/race-view.ts';

/** By then Ink is loaded and the panes are drawn. */
const STARTED_MS = 1000;

export interface TuiStart {
  /** What to show first. With `picker`, the user picks lanes from what this machine can run. */
  race: RaceClient | 'picker' | 'list';
  /** For a race that is started or resumed on screen. */
  options: RaceOptions;
  task?: string;
  /** They go with the first message. */
  attachments?: AttachedFile[];
  inline?: boolean;
  mouse?: boolean;
}

export interface TuiEnd {
  /** The race that was on screen at the end. */
  race: RaceClient | null;
  /** The races that it has shown and that are still at work. */
  stillRunning: RaceClient[];
  interrupted: boolean;
}

/** Runs the multiplexer until the user quits. */
export async function runTui(start: TuiStart): Promise<TuiEnd> {
  const { options, mouse = true } = start;
  let race = typeof start.race === 'string' ? null : start.race;
  const config = race?.config ?? options.config ?? loadConfig({ projectDir: options.workdir ?? '.' });
  const inline = start.inline || config.tui.inline;
  const app = new App(config, mouse);
  const showList = async (): Promise<RaceClient | null> =>
    (await import('./list/race-list.ts')).showList(app, options, race?.state.id);
  let { task, attachments } = start;
  let stillRunning: RaceClient[];
  try {
    app.start();
    setTimeout(collectGarbage, STARTED_MS).unref();
    if (start.race === 'picker') race = await (await import('./dialogs/lane-picker.ts')).pickRace(app, options);
    if (start.race === 'list') race = await showList();
    while (race) {
      app.races.add(race);
      const next = await showRace(app, race, { options, task, attachments, inline });
      if (!next) break;
      [task, attachments] = [undefined, undefined];
      await app.races.hide(race);
      race = next === 'list' ? await showList() : next;
    }
  } finally {
    app.quit();
    if (app.quitMode !== 'detach' && (await app.races.running()).length > 0)
      app.terminal.screen.write('Stopping the lanes and saving their work…\n');
    stillRunning = await app.races.close(app.quitMode);
  }
  return { race, stillRunning, interrupted: app.interrupted };
}
