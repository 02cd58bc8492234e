import type { NativeOptions } from '../../drivers/native/options.ts';
import type { Driver, SavedConversation } from '../../events/driver.ts';
import type { Receipt } from '../../events/receipt.ts';
import type { LanePlan } from '../../profiles/specs/plan.ts';
import type { TurnWorkspace } from './workspace.ts';

/** Who takes a lane's turns. */
export interface LaneWorker {
  /** Null for a driver that a program supplied. */
  plan: LanePlan | null;
  /** No request is made once a turn has cost this much. */
  maxUsd?: number | null;
  /** Replace those of each turn's receipt. */
  receiptFields?: Partial<Receipt>;
  /** `saved` gives what the worker needs to carry on, if it has had a turn before. */
  open(workspace: TurnWorkspace, saved: () => SavedConversation | null): Promise<Driver>;
  release(driver: Driver): Promise<void>;
}

export function workerOf(
  plan: LanePlan | null,
  create: (workspace: TurnWorkspace) => Driver | Promise<Driver>,
): LaneWorker {
  return {
    plan,
    async open(workspace, saved) {
      const [driver, conversation] = [await create(workspace), saved()];
      if (conversation) driver.restore?.(conversation);
      return driver;
    },
    release: async (driver) => driver.close?.(),
  };
}

/** Where a worker works and what binds it. The model and its loop come from the plan. */
export interface WorkerContext extends Omit<NativeOptions, 'model' | 'route'> {
  /** Whether an ACP agent counts towards the limit on live agents. In a race it does not. */
  pooled?: boolean;
}

/** The built-in driver for a planned lane. Each kind is loaded when first needed, because two of them are large. */
export async function createDriver(plan: LanePlan, context: WorkerContext): Promise<Driver> {
  if (plan.kind === 'native') {
    const { NativeDriver } = await import('../../drivers/native/driver.ts');
    const { model, preset, loop, maxSteps, contextWindow, repoMap, memory, roles, fusion } = plan.spec;
    const fromSpec = { model, preset, loop, maxSteps, contextWindow, repoMap, memory, roles, fusion };
    return new NativeDriver({ ...fromSpec, route: plan.route, ...context });
  }
  const { profile, withhold } = plan;
  const { workdir, root, env, writeRegion, pooled, config, effort } = context;
  const userEnv = config?.env;
  if (profile.protocol === 'acp') {
    const { AcpDriver } = await import('../../drivers/acp/driver.ts');
    return new AcpDriver(profile, { workdir, root, env, withhold, writeRegion, pooled, userEnv, effort });
  }
  const { ExternalAgentDriver } = await import('../../drivers/external/driver.ts');
  return new ExternalAgentDriver(profile, { workdir, root, env, withhold, writeRegion, userEnv, effort });
}
