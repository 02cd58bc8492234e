import { join } from 'node:path';
import type { Cohort } from '../cohort/cohort.ts';
import { UsageError } from '../events/errors.ts';
import type { Config } from '../profiles/config/config.ts';
import type { Base } from '../workspace/base.ts';
import type { Project } from '../workspace/project.ts';

/** A cohort, with the project that it runs on and the config that it runs under. */
export interface Venue {
  cohort: Cohort;
  project: Project;
  config: Config;
}

export function isInPlace({ cohort }: Venue): boolean {
  return cohort.manifest.isolation === 'inplace';
}

export function baseOf({ cohort }: Venue): Base {
  if (cohort.manifest.base) return cohort.manifest.base;
  throw new UsageError(`cohort ${cohort.id} has no results yet`, ['give it a task first']);
}

/** The folder that holds a cohort's lanes. It follows from the id, since some agents remember their path. */
export function lanesDir(storageRoot: string, cohortId: string): string {
  return join(storageRoot, 'lanes', cohortId);
}
