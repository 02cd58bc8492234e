import type { RaceClient } from '../lanes/race/client.ts';
import { findRace } from '../lanes/race/find-race.ts';
import { openRace } from '../lanes/race/open-race.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { existingFolder } from '../profiles/config/paths.ts';
import { say } from './print.ts';

/** The id of the race that the user named. If it is another project's, they are told which. */
export async function raceIdOf(name: string, use: 'read' | 'write', workdir?: string): Promise<string> {
  const { id, elsewhere } = await findRace(loadConfig().storageRoot, name, existingFolder(workdir ?? '.'), use);
  if (elsewhere !== null && workdir === undefined) say(`${id} is a race of another project: ${elsewhere}`);
  return id;
}

export async function openNamedRace(name: string, use: 'read' | 'write', workdir?: string): Promise<RaceClient> {
  return openRace(await raceIdOf(name, use, workdir), { workdir });
}
