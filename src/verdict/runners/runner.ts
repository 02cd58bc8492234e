import type { Env } from '../../process/environment.ts';
import type { TestResult } from '../test-result.ts';
import type { CheckedFiles } from './checked-files.ts';

export interface Launch {
  command: string;
  env: Env;
}

/** One run of the check, before it starts. */
export interface RunContext {
  /** An empty folder that the check may write, and that is removed after it. */
  reportsDir: string;
  files: CheckedFiles;
  /** The folder that the check starts in, and the same folder in the user's own project. */
  workdir: string;
  userWorkdir: string;
  /** The command, with the text of every script and setting that may hold a part of it. */
  scripts: string;
  /** Where the user says that the check writes JUnit XML. */
  junit?: string;
}

export interface RunOutput extends Pick<RunContext, 'reportsDir' | 'files'> {
  /** Stdout and stderr in the order written, without colours. Empty when there was too much to keep. */
  output: string;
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
  /** Changes the launch so that this runner, should it start, reports each test. */
  instrument?(launch: Launch, context: RunContext): Launch | Promise<Launch>;
  /** Called before the check. What it returns is called after it, and puts the reports in `reportsDir`. */
  collect?(context: RunContext): Promise<(() => Promise<void>) | null>;
  /** One list for each time that this runner started. */
  read?(run: RunOutput): Reported[][];
  /** Its reports may repeat those of another runner, and count only for the files that no other reported. */
  repeatsOthers?: boolean;
  /** What it prints when it fails for want of tests. */
  foundNoTests?: RegExp;
  /** Test files that can only be built together have the same unit. */
  unitOf?(file: string): string | null;
}

export function withEnv(launch: Launch, env: Env): Launch {
  return { ...launch, env: { ...launch.env, ...env } };
}

export function withFlags(launch: Launch, variable: string, flags: string): Launch {
  return withEnv(launch, { [variable]: `${launch.env[variable] ?? ''} ${flags}`.trim() });
}
