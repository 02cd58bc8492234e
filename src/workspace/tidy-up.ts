import { writeFileSync } from 'node:fs';
import { statOf } from './disk/files.ts';
import { sweep } from './disk/owner.ts';
import { dropOrphanedHistory } from './lane/history.ts';
import { dropSurplusSpares } from './lane/spares.ts';
import { Home } from './store/home.ts';
import type { Store } from './store.ts';

const ONCE_IN_MS = 24 * 3600 * 1000;

/** Once a day, frees what is only a cache or was left by a killed process, in projects no longer visited too. */
export async function tidyUp(store: Store): Promise<void> {
  const stamp = store.home.path('tidied');
  const last = statOf(stamp) ?? statOf(store.home.path('project.json'));
  if (!last || Date.now() - last.mtimeMs < ONCE_IN_MS) return;
  try {
    writeFileSync(stamp, `${new Date().toISOString()}\n`);
    for (const home of Home.all(store.home.storageRoot)) {
      await sweep(home.path('tmp'));
      await dropSurplusSpares(home);
      await dropOrphanedHistory(home);
    }
    await store.collectGarbage();
  } catch {
    // The landing or race that this follows has succeeded, and tomorrow's attempt starts afresh.
  }
}
