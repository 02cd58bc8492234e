import { UsageError } from '../events/errors.ts';
import { unconfinedChecksNote } from '../guard/check-sandbox.ts';
import { postureLine } from '../guard/posture-line.ts';
import { availableSandbox } from '../guard/sandbox.ts';
import { WriteRegion } from '../guard/write-region.ts';
import { PRESETS } from '../profiles/models/presets.ts';
import { type LanePlan, planLanes } from '../profiles/specs/plan.ts';
import type { Check } from '../verdict/check.ts';
import { type DriverMaker, Lane } from './lane.ts';
import type { DriverFactory } from './race-options.ts';
import { isInPlace, type Venue } from './venue.ts';
import { createDriver } from './worker.ts';

export interface Staff {
  lanes: Lane[];
  plans: LanePlan[];
  notices: string[];
}

function builtIn(plan: LanePlan, venue: Venue, check: Check | null): DriverMaker {
  const { cohort, project, config } = venue;
  const { writeRegion, sandbox } = cohort.manifest.settings;
  return ({ workdir, path, env, gitDir }) =>
    createDriver(plan, {
      workdir,
      root: path,
      projectRoot: project.root,
      inPlace: isInPlace(venue),
      env,
      config,
      posture: { reach: 'workspace_shell', approval: 'suspicious' },
      writeRegion,
      sandbox,
      writable: [env.TMPDIR, gitDir].filter((dir) => dir !== undefined),
      testCommand: check?.command,
      pooled: false,
    });
}

function custom(label: string, drivers: Record<string, DriverFactory>): DriverMaker {
  const factory = drivers[label];
  if (factory) return ({ record, workdir, env }) => factory({ id: record.id, workdir, env });
  throw new UsageError(
    `the lane "${label}" ran on a driver that a program supplied, so it cannot take another turn here`,
    ['its result is kept: `chimera diff`, `chimera path` and `chimera land` still work'],
  );
}

/** Gives each lane of a cohort its worker, or throws a UsageError for the first that could not start. */
export async function staff(
  venue: Venue,
  check: Check | null,
  drivers: Record<string, DriverFactory> = {},
): Promise<Staff> {
  const { cohort, project, config } = venue;
  const { writeRegion = [], sandbox: mode = 'auto', setup = config.race.setup } = cohort.manifest.settings;
  new WriteRegion(project.root, writeRegion); // Refuses a glob that leads out of the project.
  const specs = cohort.manifest.lanes.filter(({ custom }) => !custom).map(({ spec }) => spec);
  const { plans, notices } = specs.length > 0 ? planLanes(specs, config) : { plans: [], notices: [] };
  const sandbox = plans.some(({ kind }) => kind === 'native')
    ? await availableSandbox(mode, config.env, project.root)
    : 'none';
  const checksNote = check || setup ? await unconfinedChecksNote(cohort.manifest, config, project.root) : null;

  const lanes = cohort.lanes.map((record) => {
    const plan = plans.find(({ spec }) => spec.id === record.id);
    const external = plan?.kind !== 'native';
    record.entry.posture = postureLine({
      external,
      inPlace: isInPlace(venue),
      reach: 'workspace_shell',
      sandbox,
      checksNote,
      writeRegion,
      tools: plan?.kind === 'native' ? PRESETS[plan.spec.preset].tools : undefined,
      env: config.env,
    });
    return new Lane(venue, record, plan ? builtIn(plan, venue, check) : custom(record.entry.label, drivers));
  });
  return { lanes, plans, notices };
}
