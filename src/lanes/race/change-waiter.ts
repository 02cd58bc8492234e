import { type FSWatcher, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { LocalOwner } from './owners.ts';

/** Lets a viewer sleep until a race may have changed. A change that comes while the viewer is awake is not missed. */
export class ChangeWaiter {
  readonly #dir: string;
  readonly #signal: AbortSignal;
  #owner: LocalOwner | null | undefined;
  #stopListening: () => void = () => {};
  #hasChanged = false;
  #wake: () => void = () => {};

  constructor(dir: string, signal: AbortSignal) {
    this.#dir = dir;
    this.#signal = signal;
    signal.addEventListener('abort', this.#onChange);
  }

  /** An owner in this process tells of its events itself. Without one, the race's folder is watched. */
  listenTo(owner: LocalOwner | null): void {
    if (owner === this.#owner) return;
    this.#stopListening();
    this.#owner = owner;
    this.#stopListening = owner?.onChange(this.#onChange) ?? this.#watchFolder();
  }

  async wait(atMostMs: number): Promise<void> {
    if (!this.#hasChanged && !this.#signal.aborted) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        [this.#wake, timer] = [resolve, setTimeout(resolve, atMostMs)];
      });
      clearTimeout(timer);
    }
    // After the writer's current burst, so that it goes out as one batch.
    await setImmediate();
    this.#hasChanged = false;
  }

  close(): void {
    this.#stopListening();
    this.#signal.removeEventListener('abort', this.#onChange);
  }

  readonly #onChange = (): void => {
    this.#hasChanged = true;
    this.#wake();
  };

  #watchFolder(): () => void {
    let watcher: FSWatcher | undefined;
    try {
      // The lanes' files only repeat the journal.
      watcher = watch(this.#dir, (_, name) => name?.startsWith('lane-') || this.#onChange()).on(
        'error',
        this.#onChange,
      );
    } catch {
      // The system is out of watches, or the race is gone. The time limit of `wait` covers both.
    }
    return () => watcher?.close();
  }
}
