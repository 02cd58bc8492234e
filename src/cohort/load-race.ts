import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { UsageError } from '../events/errors.ts';
import type { Masker } from '../process/masker.ts';
import { eventsOfConversation, oldConversationFile, readOldConversation } from './import/conversation.ts';
import { readLaneEvents } from './import/lane-events.ts';
import { eventsOfManifest } from './import/released-files.ts';
import { readCheckpoint } from './journal/checkpoint.ts';
import { JournalReader } from './journal/reader.ts';
import type { Manifest } from './manifest.ts';
import { CONVERSATIONS, checkpointFile, journalFile, laneFiles, manifestFile } from './race-files.ts';
import { readManifest } from './read-manifest.ts';
import { foldRace } from './state/fold-race.ts';
import { JOURNAL_FORMAT, type RaceEvent, type UnnumberedEvent } from './state/race-event.ts';
import type { RaceState } from './state/race-state.ts';
import { assertKnownFormat, NewerFormatError } from './stored-file.ts';
import { manifestOf } from './summaries.ts';

export interface LoadedRace {
  state: RaceState;
  /** Gives the race's events, the same each time, if they had to be rebuilt from other files. Else they are in the journal. */
  rebuilt: (() => AsyncIterable<RaceEvent>) | null;
  /** A file is cut or unreadable. The race's next owner writes it again. */
  isDamaged: boolean;
}

/** Reads a stored race or conversation of any release. It takes no lock and writes nothing. */
export async function loadRace(dir: string, masker: Masker): Promise<LoadedRace> {
  // The manifest first: it is written after the journal, so the journal cannot then be behind it unless it was cut.
  const { manifest: stored, fault } = tryManifest(dir);
  const { state, isWhole } = stored && !stored.journal ? { state: null, isWhole: false } : await foldJournal(dir);
  const isCut = !stored && state && (await isBehindItsLanes(dir, state));
  // The cut journal's last task and verdict are out of date. The lanes' files and the evidence have the later ones.
  const manifest: Manifest | null = isCut ? { ...manifestOf(state, dir), task: null, verdict: 'unverified' } : stored;
  if (state && (!manifest || (!isCut && isWhole && state.seq >= (manifest.journal?.seq ?? 0)))) {
    return { state: { ...state, id: basename(dir) }, rebuilt: null, isDamaged: !manifest };
  }

  let events: () => AsyncIterable<UnnumberedEvent>;
  if (manifest) {
    const kind = basename(dirname(dir)) === CONVERSATIONS ? 'conversation' : 'race';
    events = () => eventsOfManifest(dir, manifest, state?.kind ?? kind);
  } else if (existsSync(oldConversationFile(dir))) {
    const record = readOldConversation(dir, masker);
    events = () => eventsOfConversation(dir, record);
  } else {
    throw fault;
  }
  const rebuilt = (): AsyncIterable<RaceEvent> => numbered(events());
  let folded: RaceState | null = null;
  for await (const event of rebuilt()) folded = foldRace(folded, event);
  return { state: folded as RaceState, rebuilt, isDamaged: manifest?.journal !== undefined };
}

/** The race's manifest. If that is missing or damaged, what the journal says that it should be. */
export async function loadManifest(dir: string): Promise<Manifest> {
  const { manifest, fault } = tryManifest(dir);
  if (manifest) return manifest;
  const { state } = await foldJournal(dir);
  if (!state) throw fault;
  return manifestOf({ ...state, id: basename(dir) }, dir);
}

/** Gives a race a journal of these events, whole or not at all. The caller holds its lock. */
export async function replaceJournal(dir: string, events: AsyncIterable<RaceEvent>): Promise<void> {
  const draft = `${journalFile(dir)}.draft`;
  writeFileSync(draft, '', { mode: 0o600 });
  let batch = '';
  for await (const event of events) {
    batch += `${JSON.stringify(event)}\n`;
    if (batch.length < 2 ** 20) continue;
    writeFileSync(draft, batch, { flag: 'a' });
    batch = '';
  }
  writeFileSync(draft, batch, { flag: 'a' });
  rmSync(checkpointFile(dir), { force: true });
  renameSync(draft, journalFile(dir));
}

export async function* numbered(events: AsyncIterable<UnnumberedEvent>): AsyncGenerator<RaceEvent> {
  let seq = 0;
  for await (const event of events) yield Object.assign({ seq: 0, lane: null }, event, { seq: ++seq });
}

function tryManifest(dir: string): { manifest: Manifest | null; fault: unknown } {
  try {
    return { manifest: readManifest(dir), fault: null };
  } catch (error) {
    if (error instanceof NewerFormatError || !(error instanceof UsageError)) throw error;
    const hint = existsSync(manifestFile(dir)) ? [`no journal is left to rebuild it from; remove ${dir}`] : [];
    return { manifest: null, fault: new UsageError(error.message, hint) };
  }
}

/** With no manifest to say how long the journal should be, the lanes' copies of it tell whether it was cut. */
async function isBehindItsLanes(dir: string, { lanes }: RaceState): Promise<boolean> {
  for (const { id, state } of lanes) {
    let lastAt = 0;
    for await (const { timestamp } of readLaneEvents(laneFiles(dir, id).events)) lastAt = timestamp;
    // A race that is running may have moved on since its journal was read. Then it has a manifest again.
    if (lastAt > state.lastEventAt) return !tryManifest(dir).manifest;
  }
  return false;
}

async function foldJournal(dir: string): Promise<{ state: RaceState | null; isWhole: boolean }> {
  let state = readCheckpoint(dir);
  let count = state?.seq ?? 0;
  for await (const events of new JournalReader(dir).read(count)) {
    for (const event of events) {
      if (event.type === 'created') assertKnownFormat(journalFile(dir), event.data.format, JOURNAL_FORMAT);
      else if (!state) return { state, isWhole: false };
      state = foldRace(state, event);
      count++;
    }
  }
  return { state, isWhole: count === state?.seq };
}
