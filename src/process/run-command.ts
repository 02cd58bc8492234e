import { ClippedText } from './clipped-text.ts';
import { setDeadline } from './deadline.ts';
import { describeSpawnError } from './describe-exit.ts';
import type { Env } from './environment.ts';

const MAX_OUTPUT_CHARS = 1024 * 1024;
/** A command has less to save than an agent has, and whoever stops it is waiting. */
const GRACE_MS = 2000;
/** What a shell answers for a program that it cannot find. */
const NOT_FOUND = 127;

export interface CommandOptions {
  cwd: string;
  env: Env;
  input?: string;
  timeoutS?: number | null;
  signal?: AbortSignal;
  /** In characters. Longer output keeps its first quarter and its end, and says how much is left out. */
  maxOutput?: number;
  /** Sees all of the output as it arrives. */
  onOutput?: (text: string) => void;
}

export interface CommandResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  /** Stdout and stderr together. */
  output: string;
  timedOut: boolean;
  cancelled: boolean;
}

/** Runs a shell command line, or a program with its arguments, and ends whatever it leaves running. */
export async function runCommand(command: string | readonly string[], options: CommandOptions): Promise<CommandResult> {
  const { cwd, env, input, signal, maxOutput = MAX_OUTPUT_CHARS } = options;
  // Loaded here, so that commands which start nothing do not pay for execa.
  const { startChild } = await import('./child.ts');
  if (signal?.aborted) return { exitCode: null, output: '', timedOut: false, cancelled: true };

  const argv = typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
  const child = startChild(argv, { cwd, env, input, graceMs: GRACE_MS });
  const head = Math.floor(maxOutput / 4);
  const output = new ClippedText({ head, tail: maxOutput - head });
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.setEncoding('utf8').on('data', (text: string) => {
      output.add(text);
      options.onOutput?.(text);
    });
  }

  let stoppedBy: 'timeout' | 'cancel' | undefined;
  const stop = (cause: typeof stoppedBy): void => {
    stoppedBy ??= cause;
    void child.stop();
  };
  const cancel = (): void => stop('cancel');
  const clearDeadline = setDeadline(options.timeoutS, () => stop('timeout'));
  signal?.addEventListener('abort', cancel);
  const { code, spawnError } = await child.exited;
  clearDeadline();
  signal?.removeEventListener('abort', cancel);

  return {
    exitCode: spawnError ? NOT_FOUND : code,
    output: spawnError ? describeSpawnError(spawnError, argv, cwd) : output.toString(),
    timedOut: stoppedBy === 'timeout',
    cancelled: stoppedBy === 'cancel',
  };
}
