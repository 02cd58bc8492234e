// Lists read each race's manifest, and its journal only if that is damaged.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../events/errors.ts';
import type { Totals } from '../events/totals.ts';
import { Masker } from '../process/masker.ts';
import type { Config } from '../profiles/config/config.ts';
import { namesIn, statOf } from '../workspace/disk/files.ts';
import { isHeld } from '../workspace/lock.ts';
import { cohortIds } from './id.ts';
import { oldConversationFile, readOldConversation } from './import/conversation.ts';
import { readLandings } from './landings.ts';
import { loadManifest } from './load-race.ts';
import type { Manifest } from './manifest.ts';
import { CONVERSATIONS, cohortDir, conversationDir, lockFolder, manifestFile } from './race-files.ts';
import { titleOf } from './state/fold-race.ts';
import { activityOf, isAtWork, landedLanes, type RaceActivity } from './state/race-state.ts';

export interface CohortSummary
  extends Pick<
    Manifest,
    'task' | 'created_at' | 'source' | 'verdict' | 'winner' | 'origin' | 'scripted' | 'examiner_cost'
  > {
  id: string;
  title: string | null;
  state: RaceActivity;
  landed: string[];
  lanes: { id: string; label: string; reason: string | null; rank: number | null; totals: Totals }[];
}

export interface ConversationSummary {
  id: string;
  title: string;
  workspace: string;
  turns: number;
  /** Seconds since the epoch. */
  updated_at: number;
  running: boolean;
}

/** For a caller that lists again and again: the manifests as they were last read, by folder. */
export type SummaryCache = Map<string, { changedAt: number | undefined; manifest: Manifest }>;

/** Every cohort, newest first. One that cannot be read is passed to `onFault` and hides no other. */
export async function listCohorts(
  storageRoot: string,
  onFault?: (message: string) => void,
  cache?: SummaryCache,
): Promise<CohortSummary[]> {
  const summaries: CohortSummary[] = [];
  for (const id of cohortIds(storageRoot)) {
    try {
      summaries.push(await summarizeCohort(cohortDir(storageRoot, id), cache));
    } catch (error) {
      onFault?.(describeError(error));
    }
  }
  return summaries;
}

async function manifestIn(dir: string, cache: SummaryCache): Promise<Manifest> {
  const [known, changedAt] = [cache.get(dir), statOf(manifestFile(dir))?.ctimeMs];
  const manifest = known && known.changedAt === changedAt ? known.manifest : await loadManifest(dir);
  cache.set(dir, { changedAt, manifest });
  return manifest;
}

async function summarizeCohort(dir: string, cache?: SummaryCache): Promise<CohortSummary> {
  const manifest = await (cache ? manifestIn(dir, cache) : loadManifest(dir));
  const { cohort_id: id, task, created_at, source, verdict, winner, origin, scripted, lanes } = manifest;
  const state = await activityIn(dir, manifest);
  return {
    ...{ id, task, state, created_at, source, verdict, winner, origin, scripted },
    title: manifest.title ?? (task && titleOf(task)),
    landed: landedLanes(readLandings(dir) ?? []),
    examiner_cost: manifest.examiner_cost,
    lanes: lanes.map(({ lane_id, label, telemetry: { liveness, terminal_reason }, rank, totals }) => ({
      ...{ id: lane_id, label, rank, totals },
      reason:
        (liveness === 'running' || liveness === 'queued') && !isAtWork(state)
          ? (terminal_reason ?? 'interrupted')
          : terminal_reason,
    })),
  };
}

/** A race whose owner was killed is idle, whatever its manifest says. */
async function activityIn(dir: string, { phase = 'idle', lanes }: Manifest): Promise<RaceActivity> {
  const isLive = phase !== 'idle' && (await isHeld(lockFolder(dir)));
  return activityOf(
    isLive ? phase : 'idle',
    lanes.some(({ question }) => question),
  );
}

export function conversationIds(storageRoot: string): string[] {
  return namesIn(join(storageRoot, CONVERSATIONS)).filter((id) => isConversation(conversationDir(storageRoot, id)));
}

export function isConversation(dir: string): boolean {
  return existsSync(manifestFile(dir)) || existsSync(oldConversationFile(dir));
}

/** Newest first. One that cannot be read hides no other; opening it says what is wrong. */
export async function listConversations(config: Config): Promise<ConversationSummary[]> {
  const all = await Promise.allSettled(
    conversationIds(config.storageRoot).map((id) => summarizeConversation(config, id)),
  );
  return all
    .flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
    .sort((a, b) => b.updated_at - a.updated_at);
}

export async function summarizeConversation(config: Config, id: string): Promise<ConversationSummary> {
  const dir = conversationDir(config.storageRoot, id);
  if (!existsSync(manifestFile(dir))) {
    const { title, workspace, turns, updated_at } = readOldConversation(dir, new Masker(config));
    return { id, title, workspace, turns: turns.length, updated_at: Date.parse(updated_at) / 1000, running: false };
  }
  const manifest = await loadManifest(dir);
  return {
    id,
    title: manifest.title ?? '',
    workspace: join(manifest.source, manifest.subdir),
    turns: manifest.lanes[0]?.telemetry.turns ?? 0,
    updated_at: Date.parse(manifest.updated_at ?? manifest.created_at) / 1000,
    running: isAtWork(await activityIn(dir, manifest)),
  };
}
