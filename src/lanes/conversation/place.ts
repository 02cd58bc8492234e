import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../events/errors.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import { expandHome } from '../../profiles/config/paths.ts';
import { Project } from '../../workspace/project.ts';

/** The folder that a turn works in, its project, and the config as it is there now. */
export interface Place {
  workdir: string;
  project: Project;
  config: Config;
}

/** The real path of a folder as someone typed it, from `start`. */
export function findWorkspace(typed: string, start: string, home: string): string {
  const path = resolve(start, expandHome(typed, home));
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch {
    // Missing, unreadable or no path at all: the fix is the same.
  }
  throw new UsageError(`workspace: there is no folder ${path}`);
}

export async function openPlace(workdir: string, storageRoot: string): Promise<Place> {
  const config = { ...loadConfig({ projectDir: workdir }), storageRoot };
  return { workdir, config, project: await Project.open(workdir, storageRoot) };
}
