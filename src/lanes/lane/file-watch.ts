import { type FSWatcher, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';

/** Recursive watching costs a watch for every folder on Linux, so only the shallowest are watched. */
const MAX_FOLDERS = 64;
const PASSED_OVER = /^(\..*|node_modules|target|__pycache__)$/;
const MIN_GAP_MS = 500;
/** Snapshots take at most this share of the time, however large the project. */
const MAX_SHARE = 0.1;

function shallowFolders(root: string): string[] {
  const found = [root];
  for (const dir of found) {
    if (found.length >= MAX_FOLDERS) break;
    const inside = readdirSync(dir, { withFileTypes: true }).filter(
      (e) => e.isDirectory() && !PASSED_OVER.test(e.name),
    );
    found.push(...inside.slice(0, MAX_FOLDERS - found.length).map(({ name }) => join(dir, name)));
  }
  return found;
}

/** Saves a running lane's files soon after they may have changed, and costs nothing while they do not. */
export class FileWatch {
  readonly #capture: () => Promise<unknown>;
  readonly #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;
  #gapMs = MIN_GAP_MS;
  #closed = false;

  constructor(root: string, capture: () => Promise<unknown>) {
    this.#capture = capture;
    try {
      for (const dir of shallowFolders(root)) this.#watchers.push(watch(dir, () => this.poke()).on('error', () => {}));
    } catch {
      // Out of watches, or a folder went away. Tool calls still poke, and the closing snapshot misses nothing.
    }
  }

  poke(): void {
    if (!this.#closed) this.#timer ??= setTimeout(() => void this.#look(), this.#gapMs);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers) watcher.close();
  }

  async #look(): Promise<void> {
    const start = performance.now();
    this.#timer = undefined;
    // Files come and go under a running agent. A lasting fault shows at the closing snapshot.
    await this.#capture().catch(() => {});
    this.#gapMs = Math.max(MIN_GAP_MS, (performance.now() - start) / MAX_SHARE);
  }
}
