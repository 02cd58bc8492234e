import { javascriptRunner } from './javascript.ts';
import type { Runner } from './runner.ts';

export const jest: Runner = { ...javascriptRunner('jest'), foundNoTests: /^No tests found/m };
