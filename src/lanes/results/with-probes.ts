import type { RaceState } from '../../cohort/state/race-state.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { ProbeContext } from '../../verdict/probes/observe.ts';
import { probesOf } from '../../verdict/probes/probe.ts';
import { candidatesOf } from '../../verdict/ranking/candidates.ts';
import { BASE } from '../../verdict/verdict.ts';

/** The evidence with a result for each of the race's probes. Those that it has already do not run again. */
export async function withProbes(
  race: RaceState,
  evidence: Evidence,
  probeContext: () => Promise<ProbeContext>,
): Promise<Evidence> {
  const { probes: known = [] } = evidence;
  const candidates = candidatesOf(evidence).map(({ id }) => id);
  if (race.probeSets.length === 0 || candidates.length === 0) return evidence;

  const missing = probesOf(race.probeSets).filter(({ id }) => !known.some((result) => result.id === id));
  const { runProbes } = await import('../../verdict/probes/run-probes.ts');
  const all = await probeContext();
  const subjects = all.subjects.filter(({ id }) => id === BASE || candidates.includes(id));
  const lanes = evidence.lanes.map((lane) => {
    const lines = race.lanes.find(({ id }) => id === lane.id)?.state.lines;
    return lines ? { ...lane, changedLines: lines.added + lines.removed } : lane;
  });
  return { ...evidence, lanes, probes: [...known, ...(await runProbes({ ...all, subjects }, missing))] };
}
