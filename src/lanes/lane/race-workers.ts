import { basename, dirname, join } from 'node:path';
import type { LaneSettings } from '../../cohort/state/definition.ts';
import { isInPlace } from '../../cohort/state/race-state.ts';
import { UsageError } from '../../events/errors.ts';
import { unconfinedChecksNote } from '../../guard/check-sandbox.ts';
import { postureLine } from '../../guard/posture-line.ts';
import { availableSandbox } from '../../guard/sandbox.ts';
import { WriteRegion } from '../../guard/write-region.ts';
import type { ProjectPlace } from '../../profiles/agents/in-lane.ts';
import { PRESETS } from '../../profiles/models/presets.ts';
import { type LanePlan, planLanes } from '../../profiles/specs/plan.ts';
import type { Check } from '../../verdict/check.ts';
import type { RaceContext } from '../race/context.ts';
import type { DriverFactory } from '../race/options.ts';
import { createDriver, type LaneWorker, workerOf } from './worker.ts';

interface RaceWorkers {
  /** By lane. */
  workers: Record<string, { worker: LaneWorker; posture: string }>;
  notices: string[];
}

/** Who needs a worker, and what binds them. By default these are the race's lanes, under its settings. */
interface Wanted {
  lanes: readonly LaneSettings[];
  inPlace: boolean;
  writeRegion: string[];
}

/** A worker for each lane of a race. Throws a UsageError for the first that could not start. */
export async function raceWorkers(
  context: RaceContext,
  check: Check | null,
  drivers: Record<string, DriverFactory>,
  wanted?: Wanted,
): Promise<RaceWorkers> {
  const { record, project, config } = context;
  const race = record.state;
  const { lanes = race.lanes, inPlace = isInPlace(race), writeRegion = race.settings.writeRegion ?? [] } = wanted ?? {};
  const { sandbox: mode = 'auto', setup = config.race.setup } = race.settings;
  new WriteRegion(project.root, writeRegion); // Refuses a glob that leads out of the project.
  const place = { ...placeOf(project), isIsolated: !inPlace && !wanted };
  const specs = lanes.filter(({ custom }) => !custom).map(({ spec }) => spec);
  const { plans, notices } = specs.length > 0 ? planLanes(specs, config, place) : { plans: [], notices: [] };
  const hasOwnLoop = plans.some(({ kind }) => kind === 'native');
  const sandbox = hasOwnLoop ? await availableSandbox(mode, config.env, project.root) : 'none';
  const checksNote = check || setup ? await unconfinedChecksNote(race, config, project.root) : null;

  const workers = lanes.map((lane) => {
    const plan = plans.find(({ spec }) => spec.id === lane.id);
    const posture = postureLine({
      external: plan?.kind !== 'native',
      inPlace,
      reach: 'workspace_shell',
      tools: plan?.kind === 'native' ? PRESETS[plan.spec.preset].tools : undefined,
      ...{ sandbox, checksNote, writeRegion, env: config.env },
    });
    const worker = plan ? builtIn(context, plan, check, { inPlace, writeRegion }) : custom(lane, drivers);
    return [lane.id, { worker, posture }];
  });
  return { workers: Object.fromEntries(workers), notices };
}

function placeOf({ root, subdir, repository }: RaceContext['project']): Omit<ProjectPlace, 'isIsolated'> {
  const mainRoot = repository && basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root;
  return { root, workdir: join(root, subdir), mainRoot };
}

function builtIn(
  { record, project, config }: RaceContext,
  plan: LanePlan,
  check: Check | null,
  { inPlace, writeRegion }: Omit<Wanted, 'lanes'>,
): LaneWorker {
  const { sandbox, effort } = record.state.settings;
  return workerOf(plan, ({ workdir, path, env, writable }) =>
    createDriver(plan, {
      ...{ workdir, env, writable, config, writeRegion, sandbox, effort },
      root: path,
      projectRoot: project.root,
      inPlace,
      posture: { reach: 'workspace_shell', approval: 'suspicious' },
      testCommand: check?.command,
      pooled: false,
    }),
  );
}

function custom({ label }: LaneSettings, drivers: Record<string, DriverFactory>): LaneWorker {
  const factory = drivers[label];
  if (factory) return workerOf(null, ({ lane, workdir, env }) => factory({ id: lane, workdir, env }));
  throw new UsageError(
    `the lane "${label}" ran on a driver that a program supplied, so it cannot take another turn here`,
    ['its result is kept, and can still be read, tried and landed'],
  );
}
