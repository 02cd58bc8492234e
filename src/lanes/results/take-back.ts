import { readFileSync } from 'node:fs';
import { COHORT_ID, cohortIds } from '../../cohort/id.ts';
import { oldConversationFile } from '../../cohort/import/conversation.ts';
import { ledgerOf, readLandings, standingLandings } from '../../cohort/landings.ts';
import { conversationIds } from '../../cohort/listing.ts';
import { loadRace } from '../../cohort/load-race.ts';
import { cohortDir, conversationDir, manifestFile } from '../../cohort/race-files.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { ifPresent } from '../../workspace/disk/files.ts';
import { parseSource } from '../../workspace/landing/source.ts';
import type { Project } from '../../workspace/project.ts';
import type { Ledger } from '../../workspace/rewrite/ledger.ts';
import { redo, type Undone, undo } from '../../workspace/undo.ts';
import type { CommandOf } from '../race/command.ts';
import { sendToOwner } from '../race/reach-owner.ts';

/** Undoes or redoes a landing or an in-place turn, and tells each race and conversation that it belongs to. */
export async function takeBack(
  { type, token, force }: CommandOf<'undo' | 'redo'>,
  project: Project,
  config: Config,
): Promise<Undone> {
  const { storageRoot } = config;
  const ledgerFor = async (source: string, taken: string): Promise<Ledger | undefined> => {
    const { race: id, lane } = parseSource(source);
    if (!COHORT_ID.test(id)) return undefined;
    const dir = cohortDir(storageRoot, id);
    const standing =
      readLandings(dir) ?? standingLandings(dir, (await loadRace(dir, new Masker(config))).state.landings);
    const others = standing.filter((landing) => landing.token !== taken);
    return ledgerOf(dir, type === 'undo' ? others : [...others, { lane, token: taken, branch: null }]);
  };
  const done = await (type === 'undo' ? undo : redo)(project, token, ledgerFor, { force });
  // A race that cannot be told now finds out from the project's records when it is next opened.
  for (const dir of racesOf(done, storageRoot)) await sendToOwner(dir, { config }, { type: 'refresh' }).catch(() => {});
  return done;
}

/** A landing names its race. A turn may be in several conversations, since one can be copied. */
function racesOf({ source, token }: Undone, storageRoot: string): string[] {
  if (source) return [cohortDir(storageRoot, parseSource(source).race)];
  const mentions = (file: string): boolean => ifPresent(() => readFileSync(file).includes(token)) ?? false;
  return [
    ...conversationIds(storageRoot).map((id) => conversationDir(storageRoot, id)),
    ...cohortIds(storageRoot).map((id) => cohortDir(storageRoot, id)),
  ].filter((dir) => mentions(manifestFile(dir)) || mentions(oldConversationFile(dir)));
}
