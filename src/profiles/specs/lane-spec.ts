import type { Budget } from '../../events/budget.ts';
import { UsageError } from '../../events/errors.ts';
import { parseBudget, tighter } from '../config/budget.ts';
import type { Config } from '../config/config.ts';
import { splitWindow } from '../models/model-name.ts';
import {
  DEFAULT_PRESET,
  type LoopName,
  PRESET_NAMES,
  PRESETS,
  type PresetName,
  parseLoop,
  parsePreset,
} from '../models/presets.ts';
import type { Fusion, Roles } from '../models/roles.ts';
import { type LaneFields, splitFields } from './lane-fields.ts';
import { namedLane } from './named-lane.ts';

const MAX_LANES = 64;
const MAX_SPEC_CHARS = 500;
const EXAMPLE = 'for example: --models ext:claude,glm-5.2';

interface LaneSpecBase {
  id: string;
  label: string;
  /** As the report shows it: `ext:<profile>`, or the model with its window suffix. */
  model: string;
  budget: Budget;
}

export interface ExternalLaneSpec extends LaneSpecBase {
  kind: 'external';
  preset: 'external';
  /** With `/model`, if one was chosen. */
  profile: string;
}

export interface NativeLaneSpec extends LaneSpecBase {
  kind: 'native';
  preset: PresetName;
  loop: LoopName | null;
  contextWindow: number | null;
  /** Null is unlimited. */
  maxSteps: number | null;
  repoMap: boolean;
  memory: boolean;
  roles: Roles | null;
  fusion: Fusion | null;
}

/** Plain JSON, as the manifest stores it. It holds no key and no command. */
export type LaneSpec = ExternalLaneSpec | NativeLaneSpec;

/** What the flags say. A spec outranks them, and they outrank the config. */
export interface LaneDefaults {
  preset?: string;
  /** Zero or less is unlimited. */
  maxTurns?: number;
  budget?: Budget;
}

export function laneIdAt(index: number): string {
  return index < 26 ? String.fromCharCode(65 + index) : `L${index + 1}`;
}

/** Reads the value of `--models`. Whether the lanes can run here is for `planLanes` to say. */
export function parseLaneSpecs(text: string, config: Config, defaults: LaneDefaults = {}): LaneSpec[] {
  const entries = text
    .split(/[,\n]/)
    .map((entry) => entry.trim())
    .filter(Boolean);
  if (entries.length === 0) throw new UsageError('--models names no lane', [EXAMPLE]);
  if (entries.length > MAX_LANES)
    throw new UsageError(`--models has ${entries.length} lanes; the limit is ${MAX_LANES}`);
  if (entries.some((entry) => entry.length > MAX_SPEC_CHARS)) {
    throw new UsageError(`a lane in --models is longer than the limit of ${MAX_SPEC_CHARS} characters`, [EXAMPLE]);
  }

  const specs = entries.map((entry) => inLane(entry, () => parseEntry(entry, config, defaults)));
  return specs.map((spec, index) => {
    const twins = specs.filter(({ label }) => label === spec.label);
    const label = twins.length > 1 ? `${spec.label}#${twins.indexOf(spec) + 1}` : spec.label;
    return { ...spec, id: laneIdAt(index), label };
  });
}

/** The lane of `--model`, whose value is never split on a colon. */
export function nativeSpec(model: string, config: Config, defaults: LaneDefaults = {}): NativeLaneSpec {
  if (/^ext:/i.test(model)) {
    throw new UsageError(`${model} is an agent, not a model`, [`use --models ${model} --isolation inplace`]);
  }
  const spec = fromFields({ model: model.trim(), preset: '', loop: '', budget: '' }, config, defaults);
  // Memory is off by default in a race, where it would favour one lane, and on for a single lane.
  return config.lanes.has(model.trim()) ? spec : { ...spec, memory: true };
}

/** Runs `step`, and adds to any fault which lane it is about. */
export function inLane<Value>(entry: string, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${error.message} (in the lane ${entry})`, error.hints) : error;
  }
}

function parseEntry(entry: string, config: Config, defaults: LaneDefaults): LaneSpec {
  const external = /^ext\s*:(.*)$/is.exec(entry)?.[1]?.trim();
  if (external === undefined) return fromFields(splitFields(entry), config, defaults);

  const fields = config.agents.has(external) ? [external] : external.split(':').map((field) => field.trim());
  const isPreset = PRESET_NAMES.some((name) => name === fields[1]?.toLowerCase());
  // A model's name may have a tag, as in ext:opencode/ollama/qwen3:32b.
  if (fields[0]?.includes('/') && fields[1] && !isPreset) fields.unshift(fields.splice(0, 2).join(':'));
  const [profile = '', preset, loop, ...budget] = fields;
  if (preset || loop) {
    throw new UsageError('an external lane takes no preset or loop', [
      ...(preset && !isPreset ? [`to choose a model, write ext:${profile}/${preset}`] : []),
      `write ext:${profile}; the agent brings its own tools and loop`,
      `to give it other flags, add a profile with extends = "${profile}" and args = […]`,
    ]);
  }
  const model = `ext:${profile}`;
  const limits = budgetOf(budget.join(':'), config, defaults);
  return { kind: 'external', id: laneIdAt(0), label: model, model, preset: 'external', profile, budget: limits };
}

function fromFields(fields: LaneFields, config: Config, defaults: LaneDefaults): NativeLaneSpec {
  const named = namedLane(fields.model, config);
  const model = named?.model ?? fields.model;
  const preset = parsePreset(fields.preset || named?.preset || defaults.preset || DEFAULT_PRESET);
  const loop = fields.loop ? parseLoop(fields.loop) : (named?.loop ?? null);
  const maxSteps = defaults.maxTurns ?? PRESETS[preset].maxSteps;
  // A named lane's own preset and loop are part of its name already.
  const usualPreset = parsePreset(named?.preset ?? DEFAULT_PRESET);
  return {
    kind: 'native',
    id: laneIdAt(0),
    label: [fields.model, preset !== usualPreset && preset, loop !== named?.loop && loop].filter(Boolean).join('·'),
    model,
    preset,
    loop,
    budget: budgetOf(fields.budget, config, defaults),
    contextWindow: splitWindow(model).contextWindow,
    maxSteps: maxSteps > 0 ? maxSteps : null,
    repoMap: named?.repoMap ?? false,
    memory: named?.memory ?? false,
    roles: named?.roles ?? null,
    fusion: named?.fusion ?? null,
  };
}

function budgetOf(text: string, config: Config, defaults: LaneDefaults): Budget {
  return tighter({ ...config.laneBudget, ...defaults.budget, ...(text ? parseBudget(text) : {}) });
}
