import { closeSync, openSync } from 'node:fs';
import { ChimeraError, describeError } from '../../events/errors.ts';
import { type Env, userEnvironment } from '../../process/environment.ts';
import { watched } from '../../process/tree/watchdog.ts';
import { fullDiskHints } from '../disk/full-disk.ts';

export interface GitOptions {
  cwd: string;
  env?: Env;
  input?: string | Buffer;
  inputFile?: string;
  outputFile?: string;
  /** Gets what git printed on stderr, when it succeeded all the same. */
  onWarnings?(text: Buffer): void;
}

export class GitError extends ChimeraError {
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode: number | undefined, hints = fullDiskHints(message)) {
    super(message, hints);
    this.exitCode = exitCode;
  }
}

/** Of git's variables only these are passed on. Others, such as GIT_EXTERNAL_DIFF, would change what we read. */
const INHERITED = /^(?!GIT_)|^GIT_(CONFIG_(?!PARAMETERS)|AUTHOR_|COMMITTER_|SSH|SSL|EXEC_PATH|CEILING_|DISCOVERY_)/;

/** None of the user's hooks or daemons runs for Chimera's own calls. */
export const OWN_SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false'];
export const NO_USER_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_COUNT: '0' };

export function gitEnvironment(): Env {
  const inherited = Object.entries(userEnvironment()).filter(([name]) => INHERITED.test(name));
  return watched({ ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' });
}

/** Runs git and returns the exact bytes that it printed. */
export function git(args: string[], options: GitOptions): Promise<Buffer> {
  return collectUpTo(streamGit(args, options));
}

/** Output in one piece. Reading stops once it is longer than `maxBytes`. */
export async function collectUpTo(output: AsyncIterable<Buffer>, maxBytes = Infinity): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

/** Git's output as it comes. When the reader stops early, git ends at its next write. */
export async function* streamGit(args: string[], options: GitOptions): AsyncGenerator<Buffer> {
  const { cwd, env, input, inputFile, outputFile, onWarnings } = options;
  const { execa } = await import('execa');
  // Git reads and writes the files itself. execa's own file options would pass every byte through Node.
  const files = [inputFile && openSync(inputFile, 'r'), outputFile && openSync(outputFile, 'w')];
  const [stdin, stdout] = files.map((file) => (file || 'pipe') as 'pipe');
  try {
    const child = execa('git', [...OWN_SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd,
      env: { ...gitEnvironment(), ...env },
      extendEnv: false,
      stdin: input === undefined && !inputFile ? 'ignore' : stdin,
      stdout,
      input,
      encoding: 'buffer',
      buffer: { stdout: false },
      stripFinalNewline: false,
      reject: false,
      // Ctrl+C goes to the terminal's whole process group, and must not break the snapshot that saves the work.
      detached: true,
    });
    if (child.pid !== undefined && child.stdout) yield* child.stdout;
    const { exitCode, signal, stderr, cause } = await child;
    const complaint = Buffer.from(stderr ?? []);
    if (exitCode === 0) return onWarnings?.(complaint);
    const command = args.find((arg) => /^[a-z][a-z-]+$/.test(arg));
    const reason = complaint.toString().trim() || signal || exitCode || describeError(cause);
    throw new GitError(`git ${command} failed: ${reason}`, exitCode);
  } finally {
    for (const file of files) if (file) closeSync(file);
  }
}

/** One line of output, such as an object's id. */
export async function line(output: Promise<Buffer>): Promise<string> {
  return (await output).toString().replace(/\n$/, '');
}

/** For a question that git answers with its exit status: null when it says no. */
export async function orNull<T>(answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof GitError && error.exitCode !== undefined) return null;
    throw error;
  }
}
