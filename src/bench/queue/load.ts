import { UsageError } from '../../events/errors.ts';
import { hasCode } from '../../workspace/disk/files.ts';

type Queue = typeof import('./connection.ts') & typeof import('./queue-host.ts') & typeof import('./worker.ts');

/** The queue's code. A release has its packages in the bundle; an install from git has them only if they were added. */
export async function loadQueue(): Promise<Queue> {
  try {
    return {
      ...(await import('./connection.ts')),
      ...(await import('./queue-host.ts')),
      ...(await import('./worker.ts')),
    };
  } catch (error) {
    if (!hasCode(error, 'MODULE_NOT_FOUND')) throw error;
    throw new UsageError('--queue needs two packages that are not installed', [
      'add them beside Chimera: npm install -g bullmq@6 ioredis@6 (without -g, if Chimera is a dependency)',
    ]);
  }
}
