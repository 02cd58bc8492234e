// Cohorts of the Python multiplexer have no format number, no journal and no git trees. They are read as they lie,
// and written to only when one is resumed or landed.
import { existsSync, readFileSync } from 'node:fs';
import type * as z from 'zod';
import type { LaneEvent, LaneEventBody } from '../events/lane-event.ts';
import { readPatch } from '../events/patch.ts';
import { addTurn, NO_TOTALS } from '../events/totals.ts';
import { NO_USAGE, type TurnUse } from '../events/usage.ts';
import { splitWindow } from '../profiles/models/model-name.ts';
import { PRESETS, parseLoop, parsePreset } from '../profiles/models/presets.ts';
import type { LaneSpec } from '../profiles/specs/lane-spec.ts';
import { readHistory } from './history.ts';
import type { LaneFiles } from './lane-files.ts';
import {
  COHORT_FORMAT,
  type LaneEntry,
  type Manifest,
  type PythonLane,
  type pythonManifestSchema,
} from './manifest.ts';

function useOf({ telemetry: { tokens_in, tokens_out, cost, steps } }: PythonLane): TurnUse {
  const usage = tokens_in === null ? null : { ...NO_USAGE, input_tokens: tokens_in, output_tokens: tokens_out ?? 0 };
  // Python wrote 0 for a cost that it did not know.
  return { usage, costUsd: cost, turnCount: steps, partial: cost === 0, cacheUnknown: true };
}

function specOf(lane: PythonLane): LaneSpec {
  const { lane_id: id, label, model, loop } = lane;
  const identity = { id, label, model, budget: lane.budget ?? {} };
  if (model.startsWith('ext:'))
    return { ...identity, kind: 'external', preset: 'external', profile: model.slice('ext:'.length) };
  const preset = parsePreset(lane.preset);
  return {
    ...identity,
    kind: 'native',
    preset,
    loop: loop ? parseLoop(loop) : null,
    contextWindow: splitWindow(model).contextWindow,
    maxSteps: PRESETS[preset].maxSteps,
    repoMap: false,
    memory: false,
    roles: null,
    fusion: null,
  };
}

function upgradeLane(lane: PythonLane): LaneEntry {
  const totals = addTurn(NO_TOTALS, useOf(lane), lane.telemetry.elapsed * 1000);
  return {
    ...lane,
    spec: specOf(lane),
    custom: false,
    posture: '',
    tree: null,
    rank: null,
    totals,
    ready: false,
    setup: null,
  };
}

export function upgradeManifest(manifest: z.infer<typeof pythonManifestSchema>): Manifest {
  return {
    format: COHORT_FORMAT,
    ...manifest,
    lanes: manifest.lanes.map(upgradeLane),
    subdir: '',
    base: null,
    settings: {},
    active_s: Math.max(...manifest.lanes.map((lane) => lane.telemetry.elapsed)),
    verdict: 'unverified',
    winner: null,
    warnings: [],
    origin: null,
    imported: false,
    scripted: false,
  };
}

/** All of a lane's turns as one, which is as much as the Python files tell. */
export function pythonEvents(manifest: Manifest, lane: LaneEntry, files: LaneFiles): LaneEvent[] {
  const { turns, terminal_reason, liveness, elapsed } = lane.telemetry;
  if (turns === 0) return [];
  const transcript = existsSync(files.transcript) ? readFileSync(files.transcript, 'utf8') : '';
  const answer = readHistory(files.history).findLast(({ role, content }) => role === 'assistant' && content)?.content;
  const reason = terminal_reason?.startsWith('aborted_') ? 'cancelled' : (terminal_reason ?? 'interrupted');
  const error = liveness === 'error' ? reason : null;
  const task = manifest.task ?? '';
  const bodies: LaneEventBody[] = [
    { type: 'turn_start', data: { task } },
    { type: 'assistant_chunk', data: transcript.replaceAll('\r\n', '\n').replace(`› ${task}\n`, '') },
    {
      type: 'result',
      data: { ...useOf(lane), reason, error, answer: answer ?? '', messages: [], durationMs: elapsed * 1000 },
    },
    { type: 'turn_end', data: null },
  ];
  return bodies.map((body) => ({ ...body, turn: turns, timestamp: Date.parse(manifest.created_at) || 0 }));
}

export function storedPatch(files: LaneFiles): Buffer {
  return existsSync(files.diff) ? readFileSync(files.diff) : Buffer.alloc(0);
}

/** The paths in a stored diff. Outside git, Python stored only `added:`, `removed:` and `modified:` lines. */
export function storedPaths(files: LaneFiles): string[] {
  const patch = storedPatch(files).toString();
  const listed = [...patch.matchAll(/^(?:added|removed|modified): *(.+?)\r?$/gm)].map(([, path = '']) => path);
  const patched = readPatch(patch).map(({ path }) => path);
  return (patched.length > 0 ? patched : listed).sort();
}
