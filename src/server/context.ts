import { setMaxListeners } from 'node:events';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { cohortDir } from '../cohort/race-files.ts';
import { UsageError } from '../events/errors.ts';
import { closeOwnedRaces, RaceClient } from '../lanes/race/client.ts';
import { openConversation } from '../lanes/race/conversations.ts';
import type { Config } from '../profiles/config/config.ts';
import { expandHome } from '../profiles/config/paths.ts';
import { fail } from './http/failure.ts';

/** What the routes act on. It holds nothing of any race: each request opens its own client. */
export class ServerContext {
  readonly config: Config;
  readonly startFolder: string;
  readonly #stop = new AbortController();
  /** Aborts once the races have been stopped, and ends the streams. */
  readonly closing = this.#stop.signal;

  constructor(config: Config, startFolder: string) {
    this.config = config;
    this.startFolder = startFolder;
    setMaxListeners(0, this.closing);
  }

  readonly race = async (id: string): Promise<RaceClient> => {
    const dir = cohortDir(this.config.storageRoot, id);
    return existsSync(dir) ? RaceClient.open(dir, { config: this.config }) : fail(404, `no race "${id}"`);
  };

  readonly conversation = async (id: string): Promise<RaceClient> =>
    openConversation(this.config, id) ?? fail(404, `no conversation "${id}"`);

  /** The real path of a folder as a client names it. By default the start folder. */
  readonly workspace = (typed?: string | null): string => {
    const path = resolve(this.startFolder, expandHome(typed ?? '', this.config.home));
    try {
      if (statSync(path).isDirectory()) return realpathSync.native(path);
    } catch {
      // Missing, unreadable or no path at all: the fix is the same.
    }
    throw new UsageError(`workspace: there is no folder ${path}`);
  };

  /** Cancels what this server is running, saves it, and ends every child. */
  async close(): Promise<void> {
    await closeOwnedRaces();
    this.#stop.abort();
  }
}
