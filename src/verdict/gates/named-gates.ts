// The commands of `[race] checks`, on each lane as it is.
import type { Gate } from '../check.ts';
import type { EvidenceContext, LaneResult } from '../context.ts';
import type { GateEvidence, GateRun } from '../evidence.ts';
import type { CheckJob, RunJob } from '../run/check-runner.ts';
import { runAgain } from '../run/confirm.ts';
import { baseJob, laneJob } from '../run/first-checks.ts';
import { disables, restoreConfig } from '../sides/check-config.ts';
import { reachOf } from '../sides/check-reach.ts';

export interface GateContext extends EvidenceContext {
  subdir: string;
}

/** The lane's files, with the base's version of each script of the gate that the lane made unable to fail. */
async function withGateIntact({ split, baseTree, subdir }: GateContext, gate: Gate, tree: string): Promise<string> {
  const read = async (from: string, path: string): Promise<string> => (await split.texts(from, [path])).get(path) ?? '';
  const reach = await reachOf(gate.command, subdir, (path) => read(baseTree, path));
  const restored = new Map<string, string | null>();
  for (const path of await split.store.changedPaths(baseTree, tree)) {
    const isScript = reach.files.includes(path);
    if (!isScript && !/(^|\/)(package\.json|(GNUm|M|m)akefile)$/.test(path)) continue;
    const [before, after] = await Promise.all([read(baseTree, path), read(tree, path)]);
    const config = restoreConfig(path, before, after, reach);
    if (isScript && disables(before, after)) restored.set(path, before);
    else if (config?.commands?.some((change) => disables(...change))) restored.set(path, config.text);
  }
  return split.write(tree, restored);
}

async function gateJob(context: GateContext, gate: Gate, result: LaneResult): Promise<CheckJob> {
  const tree = await withGateIntact(context, gate, result.tree);
  return { ...laneJob(result), tree, check: gate, doing: `${gate.name} on ${result.id}` };
}

async function runGate(run: RunJob, name: string, job: CheckJob): Promise<GateRun> {
  const first = await run(job);
  const { state, output } = first.state === 'failed' && !first.alone ? await runAgain(run, job, first) : first;
  return { name, state, output: state === 'passed' ? '' : output };
}

/** Each gate on each lane, and on the base where some lane does not pass it. `lanes` is in the order of `results`. */
export async function runGates(
  context: GateContext,
  gates: readonly Gate[],
  results: readonly LaneResult[],
): Promise<{ gates: GateEvidence[]; lanes: GateRun[][] }> {
  const { run, baseTree } = context;
  const onLane = (result: LaneResult): Promise<GateRun[]> =>
    Promise.all(gates.map(async (gate) => runGate(run, gate.name, await gateJob(context, gate, result))));
  const lanes = await Promise.all(results.map(onLane));
  const onBase = async (gate: Gate, index: number): Promise<GateEvidence> => {
    const { name, command } = gate;
    if (lanes.every((runs) => runs[index]?.state === 'passed')) return { name, command, base: 'none' };
    const { state } = await runGate(run, name, { ...baseJob(baseTree), check: gate, doing: `${name} on the base` });
    return { name, command, base: state };
  };
  return { gates: await Promise.all(gates.map(onBase)), lanes };
}
