import { join } from 'node:path';
import { nameFor } from '../workspace/disk/files.ts';

/** The key of Chimera's own loop among a conversation's workers. */
export const OWN_LOOP = 'own loop';

export const journalFile = (dir: string): string => join(dir, 'events.jsonl');
export const checkpointFile = (dir: string): string => join(dir, 'checkpoint');
export const manifestFile = (dir: string): string => join(dir, 'manifest.json');
export const lockFolder = (dir: string): string => join(dir, 'lock');

/** Where a race's folder keeps one lane. */
export interface LaneFiles {
  /** A copy of the lane's part of the journal. */
  events: string;
  transcript: string;
  /** Absent while the lane has changed nothing. */
  diff: string;
  /** Exists once the user has asked for the lane's folder, which then outlasts the race. */
  hold: string;
}

export function laneFiles(dir: string, laneId: string): LaneFiles {
  const stem = join(dir, `lane-${laneId}`);
  return {
    events: `${stem}.events.jsonl`,
    transcript: `${stem}.transcript.txt`,
    diff: `${stem}.diff`,
    hold: `${stem}.hold`,
  };
}

/** Each of a conversation's workers has a history of its own. A race's lane has one worker, whose key is empty. */
export function historyFile(dir: string, { id, worker }: { id: string; worker: string }): string {
  if (worker === '') return join(dir, `lane-${id}.history.json`);
  return join(dir, worker === OWN_LOOP ? 'history.json' : `history-${nameFor(worker)}.json`);
}

/** The folder that holds a race's lanes. It follows from the id, since some agents remember their path. */
export function lanesDir(storageRoot: string, raceId: string): string {
  return join(storageRoot, 'lanes', raceId);
}

/** The folders of the storage root that hold races, and conversations. */
export const COHORTS = 'cohorts';
export const CONVERSATIONS = 'conversations';

export const cohortDir = (storageRoot: string, id: string): string => join(storageRoot, COHORTS, id);
export const conversationDir = (storageRoot: string, id: string): string => join(storageRoot, CONVERSATIONS, id);
