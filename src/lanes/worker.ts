import type { NativeOptions } from '../drivers/native/options.ts';
import type { Driver } from '../events/driver.ts';
import type { LanePlan } from '../profiles/specs/plan.ts';

/** Where a worker works and what binds it. The model and its loop come from the plan. */
export interface WorkerContext extends Omit<NativeOptions, 'model' | 'route'> {
  /** Whether an ACP agent counts towards the limit on live agents. In a race it does not. */
  pooled?: boolean;
}

/** The built-in driver for a planned lane. Each kind is loaded when first needed, because two of them are large. */
export async function createDriver(plan: LanePlan, context: WorkerContext): Promise<Driver> {
  if (plan.kind === 'native') {
    const { NativeDriver } = await import('../drivers/native/driver.ts');
    const { model, preset, loop, maxSteps, contextWindow, repoMap, memory, roles, fusion } = plan.spec;
    const fromSpec = { model, preset, loop, maxSteps, contextWindow, repoMap, memory, roles, fusion };
    return new NativeDriver({ ...fromSpec, route: plan.route, ...context });
  }
  const { profile, withhold } = plan;
  const { workdir, root, env, writeRegion, pooled, config } = context;
  const userEnv = config?.env;
  if (profile.protocol === 'acp') {
    const { AcpDriver } = await import('../drivers/acp/driver.ts');
    return new AcpDriver(profile, { workdir, root, env, withhold, writeRegion, pooled, userEnv });
  }
  const { ExternalAgentDriver } = await import('../drivers/external/driver.ts');
  return new ExternalAgentDriver(profile, { workdir, env, withhold, userEnv });
}
