import type { Env } from '../../process/environment.ts';
import type { TestResult } from '../test-result.ts';
import type { CheckedFiles } from './checked-files.ts';

export interface Launch {
  command: string;
  env: Env;
}

export interface Aftermath {
  /** Stdout and stderr in the order written, without colours. Empty when there was too much to keep. */
  output: string;
  reportsDir: string;
  files: CheckedFiles;
}

/** A runner calls any test that ran and went wrong a `fail`. `readTests` decides which of those are an `error`. */
export interface Reported extends Omit<TestResult, 'id'> {
  /** The files of the failure's stack trace, the innermost first. */
  frames?: string[];
}

/**
 * Gets per-test results from one test runner behind the project's own command. Every runner instruments every check,
 * since `make test` may start any of them, or several.
 */
export interface Runner {
  /** Changes the launch so that this runner, should it start, reports each test. Files go in `reportsDir`. */
  instrument(launch: Launch, reportsDir: string): Launch;
  /** Null when this runner did not start. */
  read(aftermath: Aftermath): Reported[] | null;
  /** What it prints when it fails for want of tests. */
  foundNoTests?: RegExp;
  /** Test files that can only be built together have the same unit. */
  unitOf?(file: string): string | null;
}

export function withFlags(launch: Launch, variable: string, flags: string): Launch {
  return { ...launch, env: { ...launch.env, [variable]: `${launch.env[variable] ?? ''} ${flags}`.trim() } };
}
