import * as z from 'zod';

/** One problem, whichever kind of suite it came from. */
export const taskSchema = z.object({
  name: z.string(),
  /** An absolute path or a git URL. */
  repo: z.string(),
  /** As the suite spells it; a commit id once the task is pinned. */
  ref: z.string(),
  /** Where in the repository the lanes start: '' or a path that ends in a slash. */
  subdir: z.string(),
  prompt: z.string(),
  check: z.string().nullable(),
  setup: z.string().nullable(),
  timeoutS: z.number().positive().nullable(),
  /** An absolute folder whose files are laid over each result. */
  hiddenTests: z.string().nullable(),
  /** Hidden tests as a patch against `ref`. */
  testPatch: z.string().nullable(),
  /** When not empty, these tests alone decide. */
  mustPass: z.array(z.string()),
});

export type Task = z.infer<typeof taskSchema>;

/** A task, and where its file has it. Finding the line is slow, so it is done only for an error. */
export interface TaskInFile {
  task: Task;
  where(): string;
}

/** What the command line gives to tasks that do not say for themselves. */
export interface TaskDefaults {
  check?: string | undefined;
  setup?: string | undefined;
  timeout?: number | undefined;
}

/** Git's own rule: a colon before the first slash marks a URL, or the `host:path` form of ssh. */
export function isUrl(repo: string): boolean {
  return /^[^/]+:/.test(repo);
}

export const filled = z.string().refine((text) => text.trim() !== '', 'must not be empty');

/** Setting a timer for longer than this makes it fire at once. */
export const seconds = z.number().positive().max(2_000_000);
