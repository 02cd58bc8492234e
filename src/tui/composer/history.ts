import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseStored, readJson, writeJson } from '../../cohort/stored-file.ts';

const FORMAT = 1;
const MAX_ENTRIES = 500;
/** A longer message can be called back until Chimera ends, but is not stored. */
const MAX_STORED_CHARS = 20_000;

/** What the user has sent, oldest first, kept from one run to the next. */
export class History {
  readonly #folder: string;
  readonly #path: string;
  #entries: string[] | undefined;
  /** How many entries back the user has gone, and what they had typed before that. */
  #back = 0;
  #draft = '';

  constructor(storageRoot: string) {
    this.#folder = storageRoot;
    this.#path = join(storageRoot, 'composer-history.json');
  }

  /** `stored` is the text with its secrets masked. */
  add(text: string, stored: string): void {
    const withNewest = (entries: string[], newest: string): string[] =>
      [...entries.filter((entry) => entry !== newest), newest].slice(-MAX_ENTRIES);
    this.#back = 0;
    this.#entries = withNewest(this.#loaded(), text);
    if (stored.length > MAX_STORED_CHARS) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // Read again, because another Chimera may have added its own.
    writeJson(this.#path, { format: FORMAT, entries: withNewest(this.#read(), stored) });
  }

  /** The entry one step older (-1) or newer (1) than the one shown, or null at either end. */
  step(direction: -1 | 1, shown: string): string | null {
    const entries = this.#loaded();
    const back = this.#back - direction;
    if (back < 0 || back > entries.length) return null;
    if (this.#back === 0) this.#draft = shown;
    this.#back = back;
    return back === 0 ? this.#draft : (entries.at(-back) ?? null);
  }

  #loaded(): string[] {
    if (this.#entries) return this.#entries;
    // Set first, so that this run still has a history in memory if the file is damaged.
    this.#entries = [];
    this.#entries = this.#read();
    return this.#entries;
  }

  #read(): string[] {
    if (!existsSync(this.#path)) return [];
    return parseStored(this.#path, readJson(this.#path), z.object({ entries: z.array(z.string()) }), FORMAT).entries;
  }
}
