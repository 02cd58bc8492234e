import { RefusedError } from '../../events/errors.ts';
import { isWithin } from '../../profiles/config/paths.ts';

interface Claim {
  cancelled: AbortSignal;
  release(): void;
}

interface Holder {
  folder: string;
  /** Null for a revert. */
  conversation: string | null;
  cancel: AbortController;
  released: Promise<void>;
}

/**
 * One turn or revert at a time in a folder, until its check has run. Two would each take the other's edits for their
 * own. The project's own lock keeps out other processes; this also covers one project that lies inside another.
 */
export class BusyFolders {
  readonly #holders = new Set<Holder>();
  #closed = false;

  claim(folder: string, conversation: string | null): Claim {
    if (this.#closed) throw new RefusedError('Chimera is shutting down');
    for (const other of this.#holders) {
      const overlaps = isWithin(other.folder, folder) || isWithin(folder, other.folder);
      if (!overlaps && !(conversation && other.conversation === conversation)) continue;
      const what = other.conversation ? `a turn of the conversation ${other.conversation}` : 'a revert';
      throw new RefusedError(`${other.folder} is busy with ${what}`, ['wait for it to end, or cancel it']);
    }

    let release = (): void => {};
    const released = new Promise<void>((resolve) => {
      release = () => {
        this.#holders.delete(holder);
        resolve();
      };
    });
    const holder = { folder, conversation, cancel: new AbortController(), released };
    this.#holders.add(holder);
    return { cancelled: holder.cancel.signal, release };
  }

  has(conversation: string): boolean {
    return this.#heldBy(conversation) !== undefined;
  }

  cancel(conversation: string): boolean {
    this.#heldBy(conversation)?.cancel.abort();
    return this.has(conversation);
  }

  /** Cancels every holder and waits for them all. Nothing can be claimed after it. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const { cancel } of this.#holders) cancel.abort();
    await Promise.all([...this.#holders].map(({ released }) => released));
  }

  #heldBy(conversation: string): Holder | undefined {
    return [...this.#holders].find((holder) => holder.conversation === conversation);
  }
}
