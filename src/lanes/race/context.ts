import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { repairLandings } from '../../cohort/landings.ts';
import { loadRace, replaceJournal } from '../../cohort/load-race.ts';
import { laneFiles } from '../../cohort/race-files.ts';
import { RaceRecord } from '../../cohort/race-record.ts';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { UsageError } from '../../events/errors.ts';
import { Masker } from '../../process/masker.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import type { Base } from '../../workspace/base.ts';
import { Project } from '../../workspace/project.ts';
import { restoreTrees } from '../../workspace/restore-trees.ts';
import type { ReadyFolders } from '../lane/ready-folders.ts';

/** A race's project, and the config that holds there. Both change when the race is tied to another folder. */
export interface RaceProject {
  project: Project;
  config: Config;
}

export interface RaceContext extends RaceProject {
  readonly record: RaceRecord;
  /** What was made while the user typed the first task. */
  readonly readyFolders?: ReadyFolders;
}

type Location = Pick<RaceState, 'source' | 'subdir'>;

function startFolder({ source, subdir }: Location): string {
  return existsSync(join(source, subdir)) ? join(source, subdir) : source;
}

/** The project's own settings are those of the race's folder, wherever the command was typed. */
export function configFor(race: Location, { env, storageRoot }: Config): Config {
  return { ...loadConfig({ projectDir: startFolder(race), env }), storageRoot };
}

export async function openProject(race: Location, config: Config): Promise<RaceProject> {
  return { config: configFor(race, config), project: await Project.open(startFolder(race), config.storageRoot) };
}

export function baseOf({ id, base }: RaceState): Base {
  if (base) return base;
  throw new UsageError(`race ${id} has no results yet`, ['give it a task first']);
}

/** Opens a stored race to be changed, and repairs what it can of its files. The caller holds its lock. */
export async function openContext(dir: string, config: Config): Promise<RaceContext> {
  const { state, rebuilt } = await loadRace(dir, new Masker(config));
  const located = await openProject(state, config);
  if (rebuilt) await replaceJournal(dir, rebuilt());
  const record = new RaceRecord(dir, new Masker(located.config), state);
  record.store();
  repairLandings(dir, state.landings);
  await restoreLostTrees(state, dir, located.project);
  return { record, ...located };
}

/** Makes the race's trees again if the project's store has lost them. A conversation takes a new base each turn. */
export async function restoreLostTrees(
  { id, kind, base, lanes }: RaceState,
  dir: string,
  project: Project,
): Promise<void> {
  if (!base || kind === 'conversation') return;
  const results = lanes.flatMap(({ id: name, state: { tree } }) =>
    tree ? { name, tree, patchFile: laneFiles(dir, name).diff } : [],
  );
  await restoreTrees(project, id, base, results);
}
