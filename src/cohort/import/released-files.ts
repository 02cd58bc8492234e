// A race with no usable journal is rebuilt from its manifest and the files beside it. That is how the first release
// stored every race, and it is what remains when a journal has been cut or lost.
import { existsSync } from 'node:fs';
import { describeError } from '../../events/errors.ts';
import type { LaneEvent, LaneEventBody } from '../../events/lane-event.ts';
import { foldLane, type LaneState, NEW_LANE } from '../../events/lane-state.ts';
import type { TurnResult } from '../../events/loop-event.ts';
import { NO_USAGE } from '../../events/usage.ts';
import { readLandings } from '../landings.ts';
import { COHORT_FORMAT, evidenceFile, findingsSchema, type LaneEntry, type Manifest } from '../manifest.ts';
import { laneFiles } from '../race-files.ts';
import type { RaceDefinition } from '../state/definition.ts';
import { newLaneSettings } from '../state/new-definition.ts';
import { JOURNAL_FORMAT, type UnnumberedEvent, type WholeRaceEvent, wholeRaceEvent } from '../state/race-event.ts';
import { parseStored, readJson } from '../stored-file.ts';
import { readLaneEvents } from './lane-events.ts';
import { pathsInPatch, storedWords } from './python.ts';

/** What a retry puts between a lane's task and its failure. */
export const RETRY_HEADING = '\n\nYour work on this is in the folder, but it did not pass. Fix what is wrong:\n\n';

export async function* eventsOfManifest(
  dir: string,
  manifest: Manifest,
  kind: RaceDefinition['kind'],
): AsyncGenerator<UnnumberedEvent> {
  const createdAt = Date.parse(manifest.created_at) || 0;
  const tasks = new Map<string, { text: string; at: number }>();
  const results: string[] = [];
  let lastAt = createdAt;
  const ofRace = (body: WholeRaceEvent): UnnumberedEvent => wholeRaceEvent(body, lastAt);

  yield ofRace({ type: 'created', data: { format: JOURNAL_FORMAT, ...definitionOf(manifest, kind) } });
  if (manifest.base) yield ofRace({ type: 'base', data: manifest.base });
  for (const entry of manifest.lanes) {
    let tree = manifest.base?.tree;
    for await (const event of eventsOfLane(dir, manifest, entry)) {
      yield { lane: entry.lane_id, ...event };
      lastAt = Math.max(lastAt, event.timestamp);
      if (event.type === 'snapshot') tree = event.data.tree;
      if (event.type !== 'turn_start' || event.data.task.includes(RETRY_HEADING)) continue;
      tasks.set(`${event.turn} ${event.data.task}`, { text: event.data.task, at: event.timestamp });
    }
    if (tree) results.push(tree);
    else yield ofRace({ type: 'patch_stored', data: { id: entry.lane_id, files: pathsInPatch(dir, entry.lane_id) } });
  }

  const texts = [...tasks.values()].sort((a, b) => a.at - b.at).map(({ text }) => text);
  if (manifest.task !== null && texts.at(-1) !== manifest.task) texts.push(manifest.task);
  yield* [
    ...texts.map((data): WholeRaceEvent => ({ type: 'task', data })),
    ...manifest.warnings.map((data): WholeRaceEvent => ({ type: 'warning', data })),
    ...findingEvents(dir, results),
    ...(readLandings(dir) ?? []).map((data): WholeRaceEvent => ({ type: 'landed', data })),
    { type: 'configured', data: { activeS: manifest.active_s } } as const,
  ].map(ofRace);
}

function definitionOf(manifest: Manifest, kind: RaceDefinition['kind']): RaceDefinition {
  const { source, subdir, isolation, routing, settings, origin, imported, scripted } = manifest;
  return {
    ...{ kind, source, subdir, isolation, routing, settings, origin, imported, scripted },
    id: manifest.cohort_id,
    createdAt: manifest.created_at,
    budget: manifest.budget ?? {},
    activeS: 0,
    ...(!manifest.base && manifest.task !== null && { baseCommit: manifest.lanes[0]?.workspace.base_commit ?? null }),
    lanes: manifest.lanes.map(({ lane_id: id, label, spec, custom, budget, posture, ready, setup }) => ({
      ...newLaneSettings(spec, custom),
      ...{ id, label, posture, ready, setup },
      budget: budget ?? {},
    })),
  };
}

/** The lane's own events, and then whatever the manifest knows and they do not. */
async function* eventsOfLane(dir: string, manifest: Manifest, entry: LaneEntry): AsyncGenerator<LaneEvent> {
  let state = NEW_LANE;
  let hasPassedResult = entry.tree === null;
  for await (const event of readLaneEvents(laneFiles(dir, entry.lane_id).events)) {
    state = foldLane(state, event);
    hasPassedResult ||= state.tree === entry.tree;
    yield event;
  }
  const missing = missingTurn(dir, manifest, entry, state);
  // The manifest was written with the evidence, so under a verdict its tree is the one that was tested.
  const isBehind = !hasPassedResult || (manifest.verdict !== 'unverified' && state.tree !== entry.tree);
  const tree = entry.tree ?? manifest.base?.tree;
  if (isBehind && tree) {
    missing.push({ type: 'snapshot', data: { tree, files: pathsInPatch(dir, entry.lane_id), lines: null } });
  }
  const timestamp = state.lastEventAt || Date.parse(manifest.created_at) || 0;
  yield* missing.map((body) => ({ ...body, turn: entry.telemetry.turns, timestamp }));
}

/** All the turns that the lane's events lack, as one. That is as much as the manifest tells. */
function missingTurn(dir: string, manifest: Manifest, entry: LaneEntry, state: LaneState): LaneEventBody[] {
  const { turns, liveness } = entry.telemetry;
  const hasEnded = liveness === 'done' || liveness === 'error';
  const isCut = turns === state.turns && hasEnded && state.liveness === 'running';
  if (turns <= state.turns && !isCut) return [];
  const task = manifest.task ?? '';
  const { text, answer } = state.turns === 0 ? storedWords(dir, entry.lane_id, task) : { text: '', answer: '' };
  const bodies: (LaneEventBody | false)[] = [
    !isCut && { type: 'turn_start', data: { task } },
    text !== '' && { type: 'assistant_chunk', data: text },
    (!isCut || state.open !== null) && { type: 'result', data: { ...remainingUse(entry, state), answer } },
    { type: 'turn_end', data: null },
  ];
  return bodies.filter((body) => body !== false);
}

function remainingUse({ totals, telemetry }: LaneEntry, seen: LaneState): Omit<TurnResult, 'answer'> {
  const rest = (name: 'costUsd' | 'steps' | 'tokensIn' | 'tokensCached' | 'tokensOut'): number | null =>
    totals[name].value === null ? null : totals[name].value - (seen.totals[name].value ?? 0);
  const [input, cached] = [rest('tokensIn'), rest('tokensCached')];
  const tokens = {
    input_tokens: input ?? 0,
    cache_read_input_tokens: cached ?? 0,
    output_tokens: rest('tokensOut') ?? 0,
  };
  const reason = telemetry.terminal_reason ?? 'interrupted';
  return {
    reason,
    error: telemetry.liveness === 'error' ? reason : null,
    messages: [],
    usage: input === null ? null : { ...NO_USAGE, ...tokens },
    costUsd: rest('costUsd'),
    turnCount: rest('steps'),
    partial: totals.costUsd.partial && totals.costUsd.value !== null,
    cacheUnknown: cached === null,
    durationMs: Math.max(0, totals.elapsedS - seen.totals.elapsedS) * 1000,
  };
}

function findingEvents(dir: string, results: string[]): WholeRaceEvent[] {
  const path = evidenceFile(dir);
  if (!existsSync(path)) return [];
  try {
    const { evidence, answers, opinion } = parseStored(path, readJson(path), findingsSchema, COHORT_FORMAT);
    const events: (WholeRaceEvent | null)[] = [
      ...Object.entries(answers).map(([id, answer]) => ({ type: 'answer', data: { id, answer } }) as const),
      evidence && { type: 'evidence', data: { evidence, results } },
      opinion && { type: 'opinion', data: opinion },
    ];
    return events.filter((event) => event !== null);
  } catch (error) {
    return [
      { type: 'warning', data: `the earlier verdict was lost, and a new check makes another: ${describeError(error)}` },
    ];
  }
}
