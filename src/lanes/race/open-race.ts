import { cohortDir } from '../../cohort/race-files.ts';
import type { RaceDefinition } from '../../cohort/state/definition.ts';
import { newLaneSettings } from '../../cohort/state/new-definition.ts';
import { UsageError } from '../../events/errors.ts';
import { type Config, loadConfig } from '../../profiles/config/config.ts';
import { existingFolder } from '../../profiles/config/paths.ts';
import { type LaneSpec, laneIdAt, nativeSpec, parseLaneSpecs } from '../../profiles/specs/lane-spec.ts';
import { Project } from '../../workspace/project.ts';
import { RaceClient } from './client.ts';
import { newRace } from './new-race.ts';
import { type RaceOptions, settingsFrom } from './options.ts';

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

function isolationFor(
  { isolation = 'auto' }: RaceOptions,
  project: Project,
  lanes: number,
): RaceDefinition['isolation'] {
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

/** A race for these options, with all checked that can be known before the start. Its first task puts it on disk. */
export async function createRace(options: RaceOptions): Promise<RaceClient> {
  const workdir = existingFolder(options.workdir ?? '.');
  const config = options.config ?? loadConfig({ projectDir: workdir });
  const specs = specsFor(options, config);
  const project = await Project.open(workdir, config.storageRoot);
  const builtIn = specs.length - Object.keys(options.drivers ?? {}).length;
  const context = newRace(
    { project, config },
    {
      isolation: isolationFor(options, project, specs.length),
      lanes: specs.map((spec, index) => newLaneSettings(spec, index >= builtIn)),
      budget: { ...config.cohortBudget, ...options.budget },
      settings: settingsFrom(options),
      origin: options.origin ?? null,
      scripted: options.scripted ?? false,
    },
  );
  return preflightOrClose(await RaceClient.ofNewRace(context, options.drivers), async () => {});
}

/** A stored race, ready for another turn in this process. It keeps each setting and limit until it is given again. */
export async function resumeRace(id: string, options: RaceOptions = {}): Promise<RaceClient> {
  const race = await openRace(id, options);
  await race.claim();
  const { budget, laneBudget } = options;
  return preflightOrClose(race, () =>
    race.send({ type: 'configure', settings: settingsFrom(options), budget, laneBudget }),
  );
}

/** A stored race by its whole id, to read or to send commands to. */
export function openRace(
  id: string,
  { config = loadConfig(), workdir, drivers }: RaceOptions = {},
): Promise<RaceClient> {
  return RaceClient.open(cohortDir(config.storageRoot, id), { config, workdir, drivers });
}

async function preflightOrClose(race: RaceClient, first: () => Promise<unknown>): Promise<RaceClient> {
  try {
    await first();
    await race.send({ type: 'preflight' });
    return race;
  } catch (error) {
    await race.close();
    throw error;
  }
}
