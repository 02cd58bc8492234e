import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { removeFolder, writeFilesIn } from '../../workspace/disk/files.ts';
import { touchedSince } from '../../workspace/lane/walk.ts';
import { USUALLY_IGNORED } from '../../workspace/snapshot/folder-names.ts';
import type { LaneResult } from '../context.ts';
import { withCheckSlot } from '../run/check-queue.ts';
import type { CheckRunnerOptions } from '../run/check-runner.ts';
import { Copies } from '../run/copies.ts';
import type { CheckPlace } from '../run/own-environment.ts';
import { runPlain } from '../run/plain-command.ts';
import type { Observation } from './observation.ts';

const MAX_READ_CHARS = 1024 * 1024;

/** The base, whose id is `BASE`, or a lane's result. */
export type Subject = Pick<LaneResult, 'id' | 'tree' | 'folder'>;

export interface ProbeContext extends CheckRunnerOptions {
  subjects: readonly Subject[];
  signal: AbortSignal;
}

export interface Invocation {
  /** A line for the shell, which runs at the top of the project. */
  command: string;
  /** Text by path, for the folder that `$PROBES` names. */
  files: Record<string, string>;
  timeoutS: number;
  /** For the line that shows progress. */
  doing: string;
}

async function observe({ command, files, timeoutS }: Invocation, place: CheckPlace, check = ''): Promise<Observation> {
  const own = await temporaryFolder();
  const env = { PROBES: join(own, 'probes'), TMPDIR: join(own, 'tmp') };
  try {
    for (const folder of Object.values(env)) mkdirSync(folder);
    writeFilesIn(env.PROBES, files);
    const { exitCode, output, timedOut } = await runPlain(
      { command, timeoutS, env, maxChars: MAX_READ_CHARS },
      { ...place, workdir: place.root, writable: [...place.writable, own] },
      `${command}\n${check}`,
    );
    const text = output
      .replaceAll(place.root, '.')
      .replaceAll(env.PROBES, '$PROBES')
      .replaceAll(env.TMPDIR, '$TMPDIR')
      .replace(new RegExp(`(:|\\bport )${place.env.PORT}\\b`, 'gi'), '$1$$PORT');
    return timedOut
      ? { exit: null, output: `${text}\n(stopped after ${timeoutS} s)`.trimStart() }
      : { exit: exitCode, output: text };
  } finally {
    await removeFolder(own);
  }
}

/** Changes when a file is written, added or removed, other than a tool's cache or an installed package. */
async function fingerprint(root: string): Promise<string> {
  const isCache = (path: string): boolean => [...USUALLY_IGNORED, 'target/'].includes(`${basename(path)}/`);
  const entries = [...(await touchedSince(root, 0, isCache))];
  return entries.map(([path, stats]) => join(path, stats.isDirectory() ? '' : String(stats.ctimeMs))).join('\0');
}

/**
 * Each command finds the result's files as they were. A copy is kept until a command changes one, because compiling
 * is most of the time that a probe takes. An invocation that ran out of time is not run a second time.
 */
async function observeOn(
  subject: Subject,
  invocations: readonly Invocation[],
  {
    copies,
    signal,
    check,
    onStart,
  }: ProbeContext & { copies: Copies; onStart(invocation: Invocation): (() => void) | undefined },
): Promise<Observation[]> {
  const seen: Observation[] = [];
  while (seen.length < invocations.length) {
    const failedSetup = await copies.use({ tree: subject.tree, from: subject }, signal, async (place) => {
      const fresh = await fingerprint(place.root);
      for (const invocation of invocations.slice(seen.length)) {
        const earlier = seen[invocations.indexOf(invocation)];
        const onEnd = onStart(invocation);
        const observed = earlier?.exit === null ? Promise.resolve(earlier) : observe(invocation, place, check?.command);
        seen.push(await observed.finally(onEnd));
        if (seen.length < invocations.length && (await fingerprint(place.root)) !== fresh) return;
      }
    });
    if (failedSetup) return invocations.map((_, at) => seen[at] ?? { exit: null, output: failedSetup.output });
  }
  return seen;
}

function keyOf({ tree, folder }: Subject): string {
  return JSON.stringify([tree, folder]);
}

/** Runs the invocations, in order, on each subject. Those with the same files and packages share their runs. */
export async function observeAll(
  probeContext: ProbeContext,
  invocations: readonly Invocation[],
): Promise<{ id: string; seen: Observation[] }[]> {
  const { subjects, signal, config, onProgress, onRun } = probeContext;
  const copies = new Copies(probeContext);
  const total = new Set(subjects.map(keyOf)).size * invocations.length;
  let done = 0;
  const start = (subject: Subject): Promise<Observation[]> => {
    const onStart = ({ doing }: Invocation): (() => void) | undefined => {
      if (!signal.aborted) onProgress?.({ done: done++, total, doing: `${doing} on ${subject.id}` });
      return onRun?.(`${doing} on ${subject.id}`);
    };
    const turn = { alone: false, signal, config };
    return withCheckSlot(turn, () => observeOn(subject, invocations, { ...probeContext, copies, onStart }));
  };
  const started = new Map<string, Promise<Observation[]>>();
  const all = subjects.map(async (subject) => {
    const seen = started.get(keyOf(subject)) ?? start(subject);
    started.set(keyOf(subject), seen);
    return { id: subject.id, seen: await seen };
  });
  await Promise.allSettled(all);
  await copies.remove();
  return Promise.all(all);
}
