import type { AttachedFile } from '../lanes/race/attachments.ts';
import type { RaceClient } from '../lanes/race/client.ts';
import type { RaceOptions } from '../lanes/race/options.ts';
import { collectGarbageSooner } from '../process/heap.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { App } from './app.ts';
import { showRace } from './race/race-view.ts';

export interface TuiStart {
  /** With null, the user first picks lanes from what this machine can run. */
  race: RaceClient | null;
  /** For a race that is picked or resumed on screen. */
  options: RaceOptions;
  task?: string;
  /** They go with the first message. */
  attachments?: AttachedFile[];
  inline?: boolean;
  mouse?: boolean;
}

/** Runs the multiplexer until the user quits. Gives the last race that it showed, closed. */
export async function runTui(start: TuiStart): Promise<{ race: RaceClient | null; interrupted: boolean }> {
  const { options, mouse = true } = start;
  const config = start.race?.config ?? options.config ?? loadConfig({ projectDir: options.workdir ?? '.' });
  const inline = start.inline || config.tui.inline;
  const app = new App(config, mouse);
  let { race, task, attachments } = start;
  try {
    app.start();
    collectGarbageSooner();
    race ??= await (await import('./dialogs/lane-picker.ts')).pickRace(app, options);
    while (race) {
      const next = await showRace(app, race, { options, task, attachments, inline });
      if (!next) break;
      const finished = race;
      [race, task, attachments] = [next, undefined, undefined];
      await finished.close();
    }
  } finally {
    app.quit();
    if (race?.isBusy) app.terminal.screen.write('Stopping the lanes and saving their work…\n');
    await race?.close();
  }
  return { race, interrupted: app.interrupted };
}
