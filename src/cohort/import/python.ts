// Cohorts of the Python multiplexer have a manifest with fewer fields, a transcript and a patch for each lane, and
// nothing else. This makes of one the manifest that Chimera would have written.
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { readPatch } from '../../events/patch.ts';
import { addTurn, NO_TOTALS } from '../../events/totals.ts';
import { NO_USAGE } from '../../events/usage.ts';
import { splitWindow } from '../../profiles/models/model-name.ts';
import { PRESETS, parseLoop, parsePreset } from '../../profiles/models/presets.ts';
import type { LaneSpec } from '../../profiles/specs/lane-spec.ts';
import { ifPresent } from '../../workspace/disk/files.ts';
import { readHistory } from '../history.ts';
import { COHORT_FORMAT, type LaneEntry, laneEntrySchema, type Manifest, manifestSchema } from '../manifest.ts';
import { historyFile, laneFiles } from '../race-files.ts';
import { parseStored } from '../stored-file.ts';

const laneSchema = laneEntrySchema.pick({
  ...{ lane_id: true, label: true, model: true, preset: true, loop: true },
  ...{ budget: true, telemetry: true, workspace: true },
} as const);

const pythonManifestSchema = manifestSchema
  .pick({ cohort_id: true, task: true, created_at: true, source: true, isolation: true, routing: true, budget: true })
  .extend({ lanes: z.array(laneSchema).min(1) });

type PythonLane = z.infer<typeof laneSchema>;

export function manifestFromPython(path: string, data: unknown): Manifest {
  const manifest = parseStored(path, data, pythonManifestSchema, COHORT_FORMAT);
  return {
    format: COHORT_FORMAT,
    ...manifest,
    lanes: manifest.lanes.map(entryOf),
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

function entryOf(lane: PythonLane): LaneEntry {
  const { tokens_in, tokens_out, cost, steps, elapsed, terminal_reason: reason } = lane.telemetry;
  const usage = tokens_in === null ? null : { ...NO_USAGE, input_tokens: tokens_in, output_tokens: tokens_out ?? 0 };
  // Python wrote 0 for a cost that it did not know.
  const use = { usage, costUsd: cost, turnCount: steps, partial: cost === 0, cacheUnknown: true };
  return {
    ...lane,
    telemetry: { ...lane.telemetry, terminal_reason: reason?.startsWith('aborted_') ? 'cancelled' : reason },
    spec: specOf(lane),
    totals: addTurn(NO_TOTALS, use, elapsed * 1000),
    ...{ custom: false, posture: '', tree: null, rank: null, ready: false, setup: null },
  };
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

const textOf = (path: string): string => ifPresent(() => readFileSync(path, 'utf8')) ?? '';

/** What a lane with no events said: its transcript without the task, and its last answer. */
export function storedWords(dir: string, id: string, task: string): { text: string; answer: string } {
  const history = readHistory(historyFile(dir, { id, worker: '' }));
  return {
    text: textOf(laneFiles(dir, id).transcript).replaceAll('\r\n', '\n').replace(`› ${task}\n`, ''),
    answer: history.findLast(({ role, content }) => role === 'assistant' && content)?.content ?? '',
  };
}

/** The paths in a lane's stored patch. Outside git, Python stored only `added:`, `removed:` and `modified:` lines. */
export function pathsInPatch(dir: string, id: string): string[] {
  const patch = textOf(laneFiles(dir, id).diff);
  const listed = [...patch.matchAll(/^(?:added|removed|modified): *(.+?)\r?$/gm)].map(([, path = '']) => path);
  const patched = readPatch(patch).map(({ path }) => path);
  return (patched.length > 0 ? patched : listed).sort();
}
