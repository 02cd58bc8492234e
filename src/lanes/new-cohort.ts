import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Cohort } from '../cohort/cohort.ts';
import { newCohortId } from '../cohort/id.ts';
import { COHORT_FORMAT, type LaneEntry, type Manifest } from '../cohort/manifest.ts';
import { UsageError } from '../events/errors.ts';
import { NO_TOTALS } from '../events/totals.ts';
import { type Config, loadConfig } from '../profiles/config/config.ts';
import { typedPath } from '../profiles/config/paths.ts';
import { type LaneSpec, laneIdAt, nativeSpec, parseLaneSpecs } from '../profiles/specs/lane-spec.ts';
import { Project } from '../workspace/project.ts';
import type { RaceOptions } from './race-options.ts';
import { settingsFrom } from './race-settings.ts';
import { lanesDir, type Venue } from './venue.ts';

export function existingFolder(typed: string): string {
  const path = typedPath(typed);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new UsageError(`there is no folder at ${path}`, ['give --workdir the folder of your project']);
}

function specsFor(options: RaceOptions, config: Config): LaneSpec[] {
  const budget = { ...config.laneBudget, ...options.laneBudget };
  const defaults = { preset: options.preset, maxTurns: options.maxTurns, budget };
  const specs = options.models === undefined ? [] : parseLaneSpecs(options.models, config, defaults);
  if (options.model !== undefined)
    specs.push({ ...nativeSpec(options.model, config, defaults), id: laneIdAt(specs.length) });
  for (const label of Object.keys(options.drivers ?? {})) {
    specs.push({
      kind: 'external',
      id: laneIdAt(specs.length),
      label,
      model: label,
      profile: label,
      preset: 'external',
      budget,
    });
  }
  if (specs.length === 0) throw new UsageError('a race needs at least one lane', ['give `models` or `drivers`']);
  return specs;
}

function isolationFor({ isolation = 'auto' }: RaceOptions, project: Project, lanes: number): Manifest['isolation'] {
  if (isolation === 'inplace' && lanes > 1) {
    throw new UsageError(`--isolation inplace takes one lane, not ${lanes}: they would overwrite each other's work`, [
      'leave it out, and each lane gets a folder of its own',
    ]);
  }
  if (isolation === 'worktree' && !project.isGit) {
    throw new UsageError(`--isolation worktree needs a git repository, and ${project.root} is not in one`, [
      'leave it out, and each lane gets a copy',
    ]);
  }
  if (isolation !== 'auto') return isolation;
  return project.isGit ? 'worktree' : 'copy';
}

function entryFor(spec: LaneSpec, path: string, strategy: string, custom: boolean): LaneEntry {
  const nothing = { cost: null, tokens_in: null, tokens_out: null, steps: null };
  return {
    lane_id: spec.id,
    label: spec.label,
    model: spec.model,
    preset: spec.preset,
    loop: spec.kind === 'native' ? spec.loop : null,
    budget: spec.budget,
    telemetry: { liveness: 'idle', terminal_reason: null, finished_order: null, ...nothing, turns: 0, elapsed: 0 },
    workspace: { path, strategy, base_commit: null, branch: null },
    spec,
    custom,
    posture: '',
    tree: null,
    rank: null,
    totals: NO_TOTALS,
    ready: false,
    setup: null,
  };
}

/** A cohort for these options, so far only in memory. */
export async function newCohort(options: RaceOptions): Promise<Venue> {
  const workdir = existingFolder(options.workdir ?? '.');
  const config = options.config ?? loadConfig({ projectDir: workdir });
  const specs = specsFor(options, config);
  const project = await Project.open(workdir, config.storageRoot);
  const isolation = isolationFor(options, project, specs.length);
  const builtIn = specs.length - Object.keys(options.drivers ?? {}).length;
  const now = new Date();
  const id = newCohortId(config.storageRoot, now);
  const pathOf = (spec: LaneSpec): string =>
    isolation === 'inplace' ? project.root : resolve(lanesDir(config.storageRoot, id), spec.id);
  const manifest: Manifest = {
    format: COHORT_FORMAT,
    cohort_id: id,
    task: null,
    created_at: `${now.toISOString().slice(0, 19)}+00:00`,
    source: project.root,
    subdir: project.subdir,
    isolation,
    routing: 'broadcast',
    lanes: specs.map((spec, index) => entryFor(spec, pathOf(spec), isolation, index >= builtIn)),
    budget: { ...config.cohortBudget, ...options.budget },
    base: null,
    settings: settingsFrom(options),
    active_s: 0,
    verdict: 'unverified',
    winner: null,
    warnings: [],
    origin: options.origin ?? null,
    imported: options.origin !== undefined,
    scripted: options.scripted ?? false,
  };
  return { cohort: new Cohort(manifest, config), project, config };
}
