import type { LaneSettings } from '../../cohort/state/definition.ts';
import type { Driver } from '../../events/driver.ts';
import { UsageError } from '../../events/errors.ts';
import { WriteRegion } from '../../guard/write-region.ts';
import type { RaceContext } from '../race/context.ts';
import { createDriver, type LaneWorker, workerOf } from './worker.ts';
import { planWorker, type WorkerChoice } from './worker-choice.ts';

/**
 * Each conversation's latest agent, by the conversation's folder. It keeps its process from turn to turn for as long
 * as the pool allows. The own loop has no process, and is made anew from its history under each turn's settings.
 */
const keptAgents = new Map<string, { settings: string; driver: Driver }>();

/** The worker of a conversation's next turn, and what to record of it. Throws a UsageError if it could not start. */
export function conversationWorker(
  { record, project, config }: RaceContext,
  choice: WorkerChoice,
): { worker: LaneWorker; settings: Pick<LaneSettings, 'id' | 'worker' | 'label' | 'spec'> } {
  const { key, label, plan, options } = planWorker(choice, config);
  new WriteRegion(project.root, options.writeRegion); // Refuses a glob that leads out of the project.
  if (plan.kind === 'external' && options.writeRegion?.length && plan.profile.protocol !== 'acp') {
    throw new UsageError(`write_region cannot hold ${plan.profile.name}, which routes no write through Chimera`);
  }
  const fresh = workerOf(plan, ({ workdir, path, env }) =>
    createDriver(plan, { workdir, root: path, projectRoot: path, inPlace: true, config, env, ...options }),
  );
  const settings = { id: 'A', worker: key, label, spec: plan.spec };
  if (choice.kind === 'own') return { worker: { ...fresh, maxUsd: choice.maxUsd }, settings };
  // Clients know an agent by the name that they asked for it by, which need not be its profile's.
  const { name } = choice;
  const receiptFields = { model: name, external: name, route_meta: { provider: name, external: true } };
  return { worker: { ...kept(fresh, record.dir, JSON.stringify([key, plan, options])), receiptFields }, settings };
}

function kept(worker: LaneWorker, dir: string, settings: string): LaneWorker {
  return {
    ...worker,
    async open(workspace, saved) {
      const last = keptAgents.get(dir);
      if (last?.settings === settings) return last.driver;
      await endKeptAgents(dir);
      const driver = await worker.open(workspace, saved);
      keptAgents.set(dir, { settings, driver });
      return driver;
    },
    release: async () => {},
  };
}

/** Ends the agent of one conversation, or of all. */
export async function endKeptAgents(dir?: string): Promise<void> {
  const ending = [...keptAgents].filter(([each]) => dir === undefined || each === dir);
  for (const [each] of ending) keptAgents.delete(each);
  await Promise.all(ending.map(([, { driver }]) => driver.close?.()));
}
