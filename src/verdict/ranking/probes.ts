// What the probes say once the user's answers are taken into account.
import type { Evidence, ProbeResult } from '../evidence.ts';
import { type Answers, BASE, type Choice } from '../verdict.ts';

interface Facts {
  evidence: Evidence;
  answers: Answers;
}

export interface CountingProbe extends ProbeResult {
  /** The user said that it is right, or which of its behaviours they want. */
  upheld: boolean;
}

/** Where the user has answered for a behaviour, that answer takes the place of exit status 0. */
export function withAnswers(probe: ProbeResult, answers: Answers): CountingProbe {
  const given = Object.entries(answers).filter(([id]) => id.startsWith(`${probe.id}.`));
  const upheld = answers[probe.id] === 'right';
  if (given.length === 0 || probe.behaviours.length === 0) return { ...probe, upheld };
  const hasChosen = given.some(([, answer]) => answer === 'right');
  const unwanted = probe.behaviours
    .filter(({ id }) => (hasChosen ? answers[id] !== 'right' : answers[id] === 'wrong'))
    .flatMap(({ lanes }) => lanes);
  return {
    ...probe,
    upheld: true,
    passes: probe.passes.filter((lane) => !unwanted.includes(lane)),
    fails: [...probe.fails, ...probe.passes.filter((lane) => unwanted.includes(lane))],
    base: unwanted.includes(BASE) ? 'fail' : probe.base,
  };
}

/** All but those that say nothing of any lane, and those that the user marked wrong. */
export function countingProbes({ evidence, answers }: Facts): CountingProbe[] {
  return (evidence.probes ?? [])
    .filter(({ id, passes, fails }) => answers[id] !== 'wrong' && passes.length + fails.length > 0)
    .map((probe) => withAnswers(probe, answers));
}

export function probesFailedBy(laneId: string, facts: Facts): CountingProbe[] {
  return countingProbes(facts).filter(({ fails }) => fails.includes(laneId));
}

export function probesProving(laneId: string, facts: Facts): CountingProbe[] {
  return countingProbes(facts).filter(({ base, passes }) => base === 'fail' && passes.includes(laneId));
}

/** Those that the lane passes and a rival fails or, if there are none, those that the base fails. */
export function probesWorthKeeping(laneId: string, facts: Facts): CountingProbe[] {
  const deciding = countingProbes(facts).filter(({ passes, fails }) => passes.includes(laneId) && fails.length > 0);
  return deciding.length > 0 ? deciding : probesProving(laneId, facts);
}

/** The probes by which rivals beat the lane. A rival beats it by passing one that it fails, and failing none that it passes. */
export function probesBeating(laneId: string, rivals: readonly string[], facts: Facts): CountingProbe[] {
  const probes = countingProbes(facts);
  const favouring = (one: string, other: string): CountingProbe[] =>
    probes.filter(({ passes, fails }) => passes.includes(one) && fails.includes(other));
  const better = rivals.filter((rival) => favouring(laneId, rival).length === 0);
  return [...new Set(better.flatMap((rival) => favouring(rival, laneId)))];
}

/** Whether some probe has spoken of all these lanes, and none has seen a difference between them. */
export function behaveAlike(ids: readonly string[], facts: Facts): boolean {
  const probes = countingProbes(facts).filter(({ passes, fails }) =>
    ids.some((id) => [...passes, ...fails].includes(id)),
  );
  const holdsAll = (lanes: readonly string[]): boolean => ids.every((id) => lanes.includes(id));
  const isAlike = ({ passes, fails, behaviours }: ProbeResult): boolean =>
    behaviours.length > 0 ? behaviours.some(({ lanes }) => holdsAll(lanes)) : holdsAll(passes) || holdsAll(fails);
  // Output that changes from run to run can hide a difference, so such a probe shows likeness only if it can fail.
  const showsIt = ({ behaviours, base }: ProbeResult): boolean => behaviours.length > 0 || base === 'fail';
  return probes.some(showsIt) && probes.every(isAlike);
}

/** Of the probes that these lanes pass in different ways, the one whose answer would leave the fewest of them. */
export function openChoice(ids: readonly string[], facts: Facts): Choice | null {
  const choices = countingProbes(facts).map(({ id, name, claim, ground, script, passes, behaviours, outputs }) => {
    const options = behaviours.flatMap((behaviour) => {
      const lanes = behaviour.lanes.filter((lane) => ids.includes(lane) && passes.includes(lane));
      return lanes[0] ? [{ id: behaviour.id, lanes, output: outputs[lanes[0]] ?? '' }] : [];
    });
    return { id, name, claim, ground, script, base: outputs[BASE] ?? '', options };
  });
  const leftAfter = ({ options }: Choice): number =>
    options.reduce((sum, { lanes }) => sum + lanes.length ** 2, 0) +
    ids.length * (ids.length - options.flatMap(({ lanes }) => lanes).length);
  return choices.filter(({ options }) => options.length > 1).sort((a, b) => leftAfter(a) - leftAfter(b))[0] ?? null;
}
