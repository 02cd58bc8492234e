import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../events/errors.ts';
import { COHORTS, cohortDir, journalFile, manifestFile } from './race-files.ts';

export const COHORT_ID = /^\d{8}-\d{6}-[0-9a-f]{4}$/;

/** The time in UTC and four hex digits. Those start from the milliseconds, so ids sort in the order they were made. */
export function newCohortId(storageRoot: string, now = new Date()): string {
  const time = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const suffix = now.getUTCMilliseconds() * 64 + (randomBytes(1).readUInt8() % 64);
  const id = `${time}-${suffix.toString(16).padStart(4, '0')}`;
  return existsSync(cohortDir(storageRoot, id)) ? newCohortId(storageRoot) : id;
}

/** Newest first. */
export function cohortIds(storageRoot: string): string[] {
  const parent = join(storageRoot, COHORTS);
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter(
      (id) => COHORT_ID.test(id) && [manifestFile, journalFile].some((file) => existsSync(file(join(parent, id)))),
    )
    .sort()
    .reverse();
}

/** The cohort that an id or a unique part of one names. Here `last` is the newest of any project. */
export function findCohortId(storageRoot: string, name: string): string {
  const ids = cohortIds(storageRoot);
  const wanted = name.trim().toLowerCase();
  const starting = ids.filter((id) => wanted && id.startsWith(wanted));
  const matching = starting.length > 0 ? starting : ids.filter((id) => wanted && id.includes(wanted));
  const [first, ...others] = wanted === 'last' ? ids.slice(0, 1) : matching;
  if (first === undefined && ids.length === 0) {
    throw new UsageError(`no race "${name}": ${join(storageRoot, COHORTS)} holds none yet`, [
      'start one with `chimera race TASK`, or try `chimera demo`',
    ]);
  }
  if (first === undefined) throw new UsageError(`no race "${name}"`, ['`chimera cohorts` lists them']);
  if (others.length > 0) {
    const some = [first, ...others].slice(0, 5).join(', ');
    throw new UsageError(`"${name}" ${starting.length > 0 ? 'starts' : 'is part of'} ${others.length + 1} race ids`, [
      `give more of one: ${some}`,
    ]);
  }
  return first;
}
