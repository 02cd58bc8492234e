import { bun } from './bun.ts';
import { cargo } from './cargo.ts';
import { goTest } from './go-test.ts';
import { javascript } from './javascript.ts';
import { junit } from './junit.ts';
import { poetry } from './poetry.ts';
import { pytest } from './pytest.ts';
import type { Runner } from './runner.ts';
import { taskRunners } from './task-runners.ts';
import { unittest } from './unittest.ts';

export const RUNNERS: readonly Runner[] = [
  taskRunners,
  poetry,
  javascript,
  bun,
  pytest,
  unittest,
  goTest,
  cargo,
  junit,
];
