import type { RunJob } from './run/check-runner.ts';
import type { TestSourceSplit } from './sides/test-source-split.ts';

/** A lane's files, as they are to be checked. */
export interface LaneResult {
  id: string;
  tree: string;
  completed: boolean;
  /** Where its dependencies are, if it has its own. Otherwise it gets the base's. */
  folder: string | null;
  /** Changes whenever the packages in `folder` may have, which the tree does not show. */
  packages?: string;
}

/** What each step of gathering evidence works with. */
export interface EvidenceContext {
  baseTree: string;
  split: TestSourceSplit;
  run: RunJob;
}
