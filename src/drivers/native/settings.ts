import { realpathSync, statSync } from 'node:fs';
import { UsageError } from '../../events/errors.ts';
import { permittedTools } from '../../guard/posture.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import { splitWindow } from '../../profiles/models/model-name.ts';
import { DEFAULT_PRESET, PRESETS, parseLoop, parsePreset, type ToolName } from '../../profiles/models/presets.ts';
import { routeModel } from '../../profiles/models/routing.ts';
import { helperModels } from '../../profiles/specs/plan.ts';
import type { ModelSetup } from './model/model.ts';
import type { NativeOptions } from './options.ts';

/** The share of the window at which the conversation is compacted. */
const COMPACT_AT = 0.75;

/** The options, checked, with their defaults filled in and their folders' links resolved. */
export interface LoopSettings extends NativeOptions {
  root: string;
  projectRoot: string;
  inPlace: boolean;
  config: Config;
  maxSteps: number;
  contextBudget: number;
  /** The preset's tools within the posture. A turn that finds no sandbox may have fewer. */
  tools: ToolName[];
  /** Where a model of this worker is served, and what was given or is known of it. */
  locate(model: string): ModelSetup;
}

/** Throws a UsageError for anything that would otherwise fail in mid-turn, such as a role's missing key. */
export function resolveSettings(options: NativeOptions): LoopSettings {
  const workdir = realFolder(options.workdir);
  const root = realFolder(options.root ?? workdir);
  const projectRoot = options.projectRoot ?? root;
  const config = options.config ?? loadConfig({ projectDir: projectRoot });
  const preset = PRESETS[parsePreset(options.preset ?? DEFAULT_PRESET)];
  const { maxSteps = preset.maxSteps, contextBudget = COMPACT_AT } = options;
  if (!(contextBudget > 0 && contextBudget <= 1)) {
    throw new UsageError(`the context budget is ${contextBudget}`, ['give a share of the window, above 0 and up to 1']);
  }

  const setups = new Map<string, ModelSetup>();
  const locate: LoopSettings['locate'] = (model) => {
    const own = model === options.model ? options : null;
    const setup = setups.get(model) ?? {
      route: own?.route ?? routeModel(model, config),
      window: own?.contextWindow ?? splitWindow(model).contextWindow,
      effort: options.effort,
      memory: { noted: new Set() },
    };
    setups.set(model, setup);
    return setup;
  };
  for (const model of [options.model, ...helperModels(options, config)]) locate(model);

  return {
    ...options,
    workdir,
    root,
    projectRoot,
    inPlace: options.inPlace ?? [root, options.root].includes(projectRoot),
    config,
    loop: options.loop && parseLoop(options.loop),
    maxSteps: maxSteps !== null && maxSteps > 0 ? maxSteps : Infinity,
    contextBudget,
    tools: permittedTools(preset.tools, { ...options, writeRegion: null, sandbox: 'none' }, config.env),
    locate,
  };
}

function realFolder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${path} is not a folder`);
  return realpathSync(path);
}
