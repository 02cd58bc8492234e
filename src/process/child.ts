import type { Socket } from 'node:net';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { setImmediate as nextLoop } from 'node:timers/promises';
import { execa, type Subprocess } from 'execa';
import { waitAtMost } from './deadline.ts';
import type { Env } from './environment.ts';
import { suspendWithChimera } from './suspend.ts';
import { endTree, STRAGGLER_GRACE_MS } from './tree/end-tree.ts';
import { followTree } from './tree/follow-tree.ts';
import { markLimit, newMark } from './tree/mark.ts';
import type { Tree } from './tree/members.ts';
import { watched, watchLeader } from './tree/watchdog.ts';

const GRACE_MS = 8000;
/** A process that could not be traced may hold the pipes open for ever. */
const DRAIN_MS = 200;
/** Nothing is buffered, because the caller reads the pipes at its own pace. */
const EXECA_OPTIONS = { buffer: false, detached: true, extendEnv: false, reject: false } as const;

export interface ChildOptions {
  cwd: string;
  /** The whole environment. Nothing is inherited. */
  env: Env;
  input?: string;
  /** Leaves stdin open, for a conversation. */
  keepStdin?: boolean;
  /** The time between SIGTERM and SIGKILL. */
  graceMs?: number;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why the program never started. */
  spawnError: NodeJS.ErrnoException | null;
}

/** A program and everything that it starts. None of it outlives the program, or Chimera. */
export interface Child {
  readonly pid: number | undefined;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the whole tree has ended. A reader that has been holding back must now take what is left. */
  readonly gone: Promise<void>;
  /** Resolves when the output has been read too. It never rejects. */
  readonly exited: Promise<Exit>;
  /** Sends SIGTERM to the tree, and SIGKILL after the grace. */
  stop(): Promise<void>;
  /** Whether this child keeps Node running, as it does at first. */
  keepAlive(wanted: boolean): void;
}

/** Starts `command` with no shell, in a session of its own. Start reading at once: unread output is dropped. */
export function startChild(command: readonly string[], options: ChildOptions): Child {
  const mark = newMark();
  const [program = '', ...args] = markLimit(command, mark, options);
  // Some agents trust PWD over their real working folder.
  const env = watched({ ...options.env, PWD: options.cwd }, mark);
  try {
    const spawned = execa(program, args, { ...EXECA_OPTIONS, cwd: options.cwd, env });
    if (spawned.pid === undefined) return neverStarted(spawned.then(({ cause }) => cause as NodeJS.ErrnoException));
    return supervise(spawned, { leader: spawned.pid, mark }, options);
  } catch (error) {
    // execa throws for an argument with a NUL character, and reports every other fault as a result.
    return neverStarted(Promise.resolve(Object.assign(error as Error, { code: 'ERR_INVALID_ARG_VALUE' })));
  }
}

function supervise(spawned: Subprocess<typeof EXECA_OPTIONS>, tree: Tree, options: ChildOptions): Child {
  const { stdin, stdout, stderr } = spawned;
  const pipes = [stdin, stdout, stderr] as Socket[];
  const { graceMs = GRACE_MS } = options;
  const unwatch = watchLeader(tree.leader);
  const unfollow = followTree(tree);
  const forget = suspendWithChimera(tree);
  // A program is free to exit without reading its input.
  for (const pipe of pipes) pipe.on('error', () => {});
  if (options.input) stdin.write(options.input);
  if (!options.keepStdin) stdin.end();

  let ending: Promise<void> | undefined;
  const end = (grace: number): Promise<void> => {
    // If processes cannot be listed, the child itself still ends, and the watchdog is left to find the rest.
    ending ??= endTree(tree, grace).catch(() => void spawned.kill('SIGKILL'));
    return ending;
  };
  const closed = new Promise((resolve) => spawned.once('close', resolve));
  const gone = new Promise((resolve) => spawned.once('exit', resolve)).then(() =>
    end(Math.min(graceMs, STRAGGLER_GRACE_MS)),
  );
  const exited = gone.then(async (): Promise<Exit> => {
    unwatch();
    unfollow();
    forget();
    await waitAtMost(DRAIN_MS, closed);
    // On a busy machine the timer can fire before the pipes have had their turn.
    await nextLoop();
    for (const pipe of pipes) pipe.destroy();
    return { code: spawned.exitCode, signal: spawned.signalCode, spawnError: null };
  });

  const child: Child = {
    pid: tree.leader,
    stdin,
    stdout,
    stderr,
    gone,
    exited,
    async stop() {
      child.keepAlive(true);
      await Promise.all([end(graceMs), exited]);
    },
    keepAlive(wanted) {
      for (const handle of [spawned, ...pipes.filter((pipe) => !pipe.destroyed)]) handle[wanted ? 'ref' : 'unref']();
    },
  };
  return child;
}

function neverStarted(cause: Promise<NodeJS.ErrnoException>): Child {
  const gone = cause.then(() => {});
  return {
    pid: undefined,
    stdin: new PassThrough().resume(),
    stdout: Readable.from([]),
    stderr: Readable.from([]),
    gone,
    exited: cause.then((spawnError) => ({ code: null, signal: null, spawnError })),
    stop: () => gone,
    keepAlive() {},
  };
}
