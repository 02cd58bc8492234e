import { quote } from 'shlex';
import { DEFAULT_TIMEOUT_S } from '../check.ts';
import type { ProbeResult } from '../evidence.ts';
import { groupBy } from '../group-by.ts';
import { shortId } from '../sample.ts';
import { BASE } from '../verdict.ts';
import { behaviourOf, type Observation, outcomeOf, type TriedGroup } from './observation.ts';
import { observeAll, type ProbeContext } from './observe.ts';
import type { Probe } from './probe.ts';

const MAX_PROBE_OUTPUT_CHARS = 2000;
const MAX_TRIED_OUTPUT_CHARS = 20_000;

/** A failure is usually explained at the end of the output. */
function clipped(output: string, max: number): string {
  return output.length > max ? `${output.slice(0, max / 4)}\n…\n${output.slice(-(max * 3) / 4)}` : output;
}

/** Runs a command once on each subject. It has as long as the check. */
export async function tryCommand(probeContext: ProbeContext, command: string): Promise<TriedGroup[]> {
  const timeoutS = probeContext.check?.timeoutS ?? DEFAULT_TIMEOUT_S;
  const all = await observeAll(probeContext, [{ command, files: {}, timeoutS, doing: 'trying the command' }]);
  const runs = all.flatMap(({ id, seen }) => seen.map((observation) => ({ id, ...observation })));
  return [...groupBy(runs, behaviourOf).values()].flatMap((group) =>
    group.slice(0, 1).map(({ exit, output }) => ({
      lanes: group.map(({ id }) => id),
      exit,
      output: clipped(output, MAX_TRIED_OUTPUT_CHARS),
    })),
  );
}

interface TwoRuns {
  id: string;
  first: Observation;
  second: Observation;
}

function resultOf({ id, name, claim, ground, script, by }: Probe, runs: readonly TwoRuns[]): ProbeResult {
  const flaky = runs.some(({ first, second }) => outcomeOf(first) !== outcomeOf(second));
  const steady = runs.every(({ first, second }) => behaviourOf(first) === behaviourOf(second));
  const telling = flaky ? [] : runs.filter(({ first }) => outcomeOf(first) !== 'n/a');
  const idsWith = (outcome: string): string[] =>
    telling.filter(({ first }) => outcomeOf(first) === outcome).map((run) => run.id);
  const lanesOf = (ids: string[]): string[] => ids.filter((each) => each !== BASE);
  const alike = groupBy(steady ? telling : [], ({ first }) => behaviourOf(first));
  const onBase = telling.find((run) => run.id === BASE);
  return {
    ...{ id, name, claim, ground, script, by, flaky },
    passes: lanesOf(idsWith('pass')),
    fails: lanesOf(idsWith('fail')),
    base: onBase ? outcomeOf(onBase.first) : 'n/a',
    outputs: Object.fromEntries(runs.map((run) => [run.id, clipped(run.second.output, MAX_PROBE_OUTPUT_CHARS)])),
    behaviours: [...alike].map(([behaviour, group]) => ({
      id: `${id}.${shortId([behaviour])}`,
      lanes: group.map((run) => run.id),
    })),
  };
}

/** Runs each probe twice on each subject. */
export async function runProbes(probeContext: ProbeContext, probes: readonly Probe[]): Promise<ProbeResult[]> {
  const timeoutS = probeContext.config.race.probeTimeoutS;
  const invocations = probes.flatMap(({ name, file, set: { files } }) => {
    const invocation = { command: `sh "$PROBES"/${quote(file)}`, files, timeoutS, doing: `running the probe ${name}` };
    return [invocation, invocation];
  });
  const all = await observeAll(probeContext, invocations);
  return probes.map((probe, at) => {
    const runs = all.flatMap(({ id, seen }) => {
      const [first, second] = seen.slice(2 * at);
      return first && second ? [{ id, first, second }] : [];
    });
    return resultOf(probe, runs);
  });
}
