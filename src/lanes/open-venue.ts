import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Cohort } from '../cohort/cohort.ts';
import { cohortDir, findCohortId } from '../cohort/id.ts';
import { readManifest } from '../cohort/read-manifest.ts';
import { type Config, loadConfig } from '../profiles/config/config.ts';
import { Project } from '../workspace/project.ts';
import { bringHome } from './home.ts';
import { catchUp } from './recovery.ts';
import type { Venue } from './venue.ts';

export interface OpenOptions {
  /** The project that the cohort belongs to now, if it has moved or came from elsewhere. */
  workdir?: string;
  config?: Config;
}

/**
 * Opens a stored cohort and catches up with it, unless another Chimera has it open. To `read` that is enough.
 * To `work` on it takes its lock and its project. The caller unlocks the cohort in both cases.
 */
export async function openVenue(name: string, options: OpenOptions, purpose: 'read' | 'work'): Promise<Venue> {
  const { storageRoot, env } = options.config ?? loadConfig();
  const id = findCohortId(storageRoot, name);
  const { source, subdir } = readManifest(cohortDir(storageRoot, id)).manifest;
  // The project's own settings are those of the race's folder, wherever this command was typed.
  const configFor = (dir: string): Config => ({ ...loadConfig({ projectDir: dir, env }), storageRoot });
  const start = existsSync(join(source, subdir)) ? join(source, subdir) : source;
  const config = configFor(start);
  const cohort = await Cohort.open(id, config);
  try {
    const venue = { cohort, config, project: await Project.open(start, storageRoot) };
    if (cohort.locked) await catchUp(venue);
    if (purpose === 'read') return venue;
    cohort.assertLocked();
    const project = await bringHome(venue, options.workdir);
    return project === venue.project ? venue : { cohort, project, config: configFor(join(project.root, subdir)) };
  } catch (error) {
    await cohort.unlock();
    throw error;
  }
}
