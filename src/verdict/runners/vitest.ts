import { javascriptRunner } from './javascript.ts';
import type { Runner } from './runner.ts';

export const vitest: Runner = { ...javascriptRunner('vitest'), foundNoTests: /^No test files found/m };
