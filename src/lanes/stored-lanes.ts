// What can be done with a stored cohort's folders without its workers, and so without their keys or programs.

import type { CheckProgress } from '../verdict/check.ts';
import { watchUserFiles } from '../workspace/stray-writes.ts';
import { Judging } from './judging.ts';
import { LaneWorkspace } from './lane-workspace.ts';
import { openVenue } from './open-venue.ts';
import type { RaceOptions } from './race-options.ts';
import { settingsFrom } from './race-settings.ts';
import { Results } from './results.ts';

/** The folder in which to try or edit a lane's result, made again if it is gone. It stays until the cohort goes. */
export async function storedLaneFolder(id: string, lane: string, options: RaceOptions = {}): Promise<string> {
  let venue = await openVenue(id, options, 'read');
  // Any other cohort has its trees already, wherever its project is.
  if (venue.cohort.isPython || options.workdir !== undefined) {
    await venue.cohort.unlock();
    venue = await openVenue(id, options, 'work');
  }
  try {
    const workspace = new LaneWorkspace(venue, venue.cohort.lane(lane));
    const path = await workspace.handOver();
    if (venue.cohort.locked) await workspace.close();
    return path;
  } finally {
    await venue.cohort.unlock();
  }
}

export interface Recheck extends RaceOptions {
  onProgress?: (progress: CheckProgress) => void;
  signal?: AbortSignal;
}

/** Checks a stored cohort's lanes as they are now, edits by hand included. */
export async function recheckStored(id: string, { onProgress, signal, ...options }: Recheck): Promise<Results> {
  const venue = await openVenue(id, options, 'work');
  const { cohort } = venue;
  const workspaces = cohort.lanes.map((record) => new LaneWorkspace(venue, record));
  let judging: Judging | undefined;
  try {
    Object.assign(cohort.manifest.settings, settingsFrom(options));
    judging = new Judging(venue);
    if (onProgress) judging.onProgress = onProgress;
    signal?.addEventListener('abort', () => judging?.cancel());
    const strayWrites = await watchUserFiles(venue.project, await venue.project.snapshot());
    // A check takes its dependencies from the lane's folder.
    if (judging.check) await Promise.all(workspaces.map((workspace) => workspace.prepare(signal)));
    if (!signal?.aborted) await judging.conclude(workspaces);
    if (!signal?.aborted) await judging.askJudge(workspaces);
    const stray = await strayWrites();
    if (stray && !cohort.manifest.warnings.includes(stray)) cohort.manifest.warnings.push(stray);
    cohort.save();
  } finally {
    await judging?.close();
    await Promise.allSettled(workspaces.map((workspace) => workspace.close()));
    await cohort.unlock();
  }
  return new Results(venue);
}
