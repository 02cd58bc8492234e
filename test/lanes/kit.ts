import { onTestFinished } from 'vitest';
import type { Driver } from '../../src/events/driver.ts';
import { type LoopEventBody, resultWithoutWorker, stamp } from '../../src/events/loop-event.ts';
import { NO_USAGE, type Progress } from '../../src/events/usage.ts';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import type { RaceCommand } from '../../src/lanes/race/command.ts';
import { createRace } from '../../src/lanes/race/open-race.ts';
import type { DriverFactory, RaceOptions } from '../../src/lanes/race/options.ts';
import { type Config, loadConfig } from '../../src/profiles/config/config.ts';
import { folderWith, writeFiles } from '../kit/files.ts';

export interface Job {
  task: string;
  workdir: string;
  env: Record<string, string>;
  /** Settles when the turn is cancelled. */
  cancelled: Promise<void>;
}

/** A caller's own driver: each of `steps` is one paid step that calls one tool. */
export function worker(...steps: ((job: Job) => unknown)[]): DriverFactory {
  return ({ workdir, env }) => {
    let stop = new AbortController();
    const driver: Driver & { progress: Progress | null } = {
      progress: null,
      cancel: () => stop.abort(),
      async *send(task) {
        stop = new AbortController();
        const cancelled = new Promise<void>((resolve) => stop.signal.addEventListener('abort', () => resolve()));
        const at = (body: LoopEventBody): ReturnType<typeof stamp<LoopEventBody>> => stamp(body, 1);
        driver.progress = { usage: NO_USAGE, costUsd: 0, turnCount: 0 };
        for (const [index, step] of steps.entries()) {
          yield at({ type: 'stream_start', data: null });
          if (stop.signal.aborted) break;
          driver.progress = { usage: NO_USAGE, costUsd: (index + 1) / 4, turnCount: index + 1 };
          const call = { id: String(index), name: 'act', arguments: {} };
          yield at({ type: 'tool_use', data: call });
          if (stop.signal.aborted) break;
          await step({ task, workdir, env, cancelled });
          if (index < steps.length - 1)
            yield at({ type: 'tool_result', data: [call, { output: '', error: null, success: true }] });
        }
        yield at({
          type: 'result',
          data: resultWithoutWorker(stop.signal.aborted ? 'cancelled' : 'completed', null, driver.progress),
        });
      },
    };
    return driver;
  };
}

export const puts =
  (path: string, content: string) =>
  (job: Job): void =>
    writeFiles(job.workdir, { [path]: content });
export const hangs = (job: Job): Promise<void> => job.cancelled;

/** A config with a storage root of its own. */
export function configWith(toml = '', env: Record<string, string> = {}): Config {
  return loadConfig({
    env: { PATH: process.env.PATH ?? '', HOME: folderWith({ '.chimera/config.toml': toml }), ...env },
  });
}

/** A race that is closed when the test ends. */
export async function raceOf(
  workdir: string,
  drivers: Record<string, DriverFactory>,
  options: RaceOptions = {},
): Promise<RaceClient> {
  const race = await createRace({ workdir, drivers, config: configWith(), check: false, ...options });
  onTestFinished(() => race.close());
  return race;
}

/** Sends a task or another command, and waits for the end of the round that it starts. */
export async function round(race: RaceClient, command: string | RaceCommand): Promise<void> {
  await race.send(typeof command === 'string' ? { type: 'send', text: command } : command);
  await race.idle();
}
