import { homedir } from 'node:os';
import { UsageError } from '../../events/errors.ts';
import type { LanePlan } from '../../profiles/specs/plan.ts';

export const MAX_TASK_BYTES = 1024 * 1024;
/** Linux allows 128 KiB in one argument, its closing NUL included. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

export function taskTooLong(): UsageError {
  return new UsageError('the task is longer than 1 MiB', [
    'put the bulk of it in a file in the project, and name that file',
  ]);
}

/** Refuses a task that could not reach every one of these lanes byte for byte. */
export function assertDeliverable(task: string, plans: readonly LanePlan[]): void {
  if (!task.trim()) throw new UsageError('the task is empty', ['say what the lanes should do']);
  if (Buffer.byteLength(task) > MAX_TASK_BYTES) throw taskTooLong();
  for (const plan of plans) {
    if (plan.kind === 'native') continue;
    const holders = plan.profile.command.filter((part) => part.includes('{task}'));
    const tooLong = holders.some((part) => Buffer.byteLength(part.split('{task}').join(task)) > MAX_ARGUMENT_BYTES);
    if (!tooLong && !(holders.length > 0 && task.includes('\0'))) continue;
    throw new UsageError(
      `${plan.spec.label} takes its task as an argument, which cannot hold ${tooLong ? 'more than 128 KiB' : 'a NUL byte'}`,
      [
        `if the agent can read stdin, set \`stdin = true\` under [external_agents.${plan.profile.name}] and drop {task}`,
      ],
    );
  }
}

/** A warning if the task spells out a path into the user's own files. */
export function escapeWarning(task: string, root: string): string | null {
  const home = `${homedir()}/`;
  const spellings = root.startsWith(home) ? [root, `~/${root.slice(home.length)}`] : [root];
  const endsName = (rest: string, index: number): boolean => index > 0 && !/^\.?[\w-]/.test(rest);
  const named = spellings.find((spelling) => task.split(spelling).some(endsName));
  if (named === undefined) return null;
  return `the task names an absolute path inside your own tree (${named}); an agent may follow it out of its lane. Relative paths are safe`;
}
