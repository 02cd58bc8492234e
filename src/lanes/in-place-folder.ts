import { oneLine } from '../events/plain-text.ts';
import { beginTurn, type FinishedTurn, type OpenTurn } from '../workspace/in-place-turn.ts';
import type { Project } from '../workspace/project.ts';
import type { TurnFolder } from './turn.ts';

export interface InPlaceFolder extends TurnFolder {
  /** The latest turn's two snapshots, once it has ended. */
  readonly last: FinishedTurn | null;
}

/** The user's own folder, where every turn leaves a token that takes it back. */
export function inPlaceFolder(project: Project): InPlaceFolder {
  let open: OpenTurn | null = null;
  let last: FinishedTurn | null = null;
  return {
    get last() {
      return last;
    },
    async before(task) {
      last = null;
      open = await beginTurn(project, `the turn "${oneLine(task, 60)}"`);
    },
    writes: () => open?.writes,
    async after() {
      last = (await open?.finish()) ?? null;
      open = null;
      const changed = last?.changes.map(({ path }) => path) ?? [];
      return { changed, ignored: last?.ignored, revertToken: last?.token ?? null };
    },
  };
}
