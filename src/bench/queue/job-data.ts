import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { removeFolder } from '../../workspace/disk/files.ts';
import { openGit } from '../../workspace/git/open.ts';
import { git } from '../../workspace/git/run.ts';
import { folderFilesSchema, readFolder, writeFolder } from '../checkout/folder-files.ts';
import { hasCredentials } from '../checkout/repository.ts';
import { BRANCH, createStartRepository } from '../checkout/start-repository.ts';
import { attemptSchema } from '../ledger.ts';
import type { BenchContext } from '../local-host.ts';
import { BENCH_FORMAT } from '../plan.ts';
import { isUrl, type Task } from '../suite/task.ts';

/** The server holds at most 512 MiB in one value, and base64 adds a third. */
const MAX_MIB = 256;

export const payloadSchema = z.object({
  /** A git bundle of the task's start, in base64. Null when the worker can clone the task's URL. */
  bundle: z.string().nullable(),
  hiddenTests: folderFilesSchema.nullable(),
});

/** The task's files from the coordinator's disk, as JSON for a worker. */
export type JobPayload = z.infer<typeof payloadSchema>;

/** A URL with a password in it is a secret, so it is not sent to workers. */
function workerCanClone({ repo }: Task): boolean {
  return isUrl(repo) && !hasCredentials(repo);
}

export async function readBase64(path: string, what: string): Promise<string> {
  if ((await stat(path)).size > MAX_MIB * 2 ** 20)
    throw new UsageError(`${what} exceeds the queue's limit of ${MAX_MIB} MiB`);
  return readFile(path, 'base64');
}

/** The task without the coordinator's paths. */
export function withoutLocalPaths(task: Task): Task {
  return { ...task, hiddenTests: null, ...(!workerCanClone(task) && { repo: '', ref: BRANCH }) };
}

async function bundleOf(task: Task, { repositories, withheld }: BenchContext, dir: string): Promise<string> {
  try {
    await createStartRepository(task, await repositories.folderOf(task), dir, withheld);
    await git(['bundle', 'create', '--quiet', 'start.bundle', BRANCH], { cwd: dir });
    return await readBase64(join(dir, 'start.bundle'), 'the repository, which could be named by a URL instead,');
  } finally {
    await removeFolder(dir);
  }
}

export async function pack(task: Task, context: BenchContext, dir: string): Promise<JobPayload> {
  return {
    bundle: workerCanClone(task) ? null : await bundleOf(task, context, dir),
    hiddenTests: task.hiddenTests === null ? null : readFolder(task.hiddenTests),
  };
}

/** The task with paths of this machine, below `dir`. */
export async function unpack(task: Task, { bundle, hiddenTests }: JobPayload, dir: string): Promise<Task> {
  await mkdir(dir, { recursive: true });
  if (hiddenTests) writeFolder(join(dir, 'hidden'), hiddenTests);
  const local = { ...task, hiddenTests: hiddenTests && join(dir, 'hidden') };
  if (bundle === null) return local;
  await writeFile(join(dir, 'start.bundle'), bundle, 'base64');
  await (await openGit(dir)).clone('start.bundle', 'start.git', ['--quiet', '--bare', '--template=']);
  return { ...local, repo: join(dir, 'start.git') };
}

export const jobResultSchema = z.object({
  format: z.literal(BENCH_FORMAT),
  attempt: attemptSchema,
  /** The cohort's export, in base64, if the race has one that could be sent. */
  cohort: z.string().nullable(),
});

/** What a worker sends back for one race. */
export type JobResult = z.infer<typeof jobResultSchema>;
