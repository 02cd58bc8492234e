// Gates: the commands of `[race] checks`, and the steps of the check that run no test. They keep a lane from winning,
// but its tests still count.
import type { Evidence, GateEvidence, LaneEvidence } from '../evidence.ts';
import { listed } from './phrases.ts';

export interface FailedGate {
  /** Null for a step of the check. */
  name: string | null;
  command: string;
  output: string;
}

function passes({ gates = [] }: LaneEvidence, name: string): boolean {
  return gates.some((gate) => gate.name === name && gate.state === 'passed');
}

/** The gates that neither the base nor any qualified lane passes, so that no lane is blamed for them. */
export function gatesSetAside({ gates = [], lanes }: Evidence): GateEvidence[] {
  return gates.filter(
    ({ name, base }) =>
      (base === 'failed' || base === 'abstained') &&
      !lanes.some((lane) => !lane.disqualification && passes(lane, name)),
  );
}

export function gatesFailedBy(lane: LaneEvidence, evidence: Evidence): FailedGate[] {
  const aside = gatesSetAside(evidence);
  const named = (evidence.gates ?? [])
    .filter((gate) => !aside.includes(gate) && !passes(lane, gate.name))
    .map(({ name, command }) => ({
      name,
      command,
      output: lane.gates?.find((own) => own.name === name)?.output ?? '',
    }));
  const step = { name: null, command: evidence.check?.command ?? '', output: lane.output };
  return lane.failsOtherStep && !lane.disqualification ? [step, ...named] : named;
}

export function gateNames(gates: readonly FailedGate[]): string {
  return listed(gates.map(({ name }) => name ?? 'another step of the check'));
}

/** The gates that a lane fails, with their output, addressed to its agent. Null when it fails none. */
export function gateMessage(lane: LaneEvidence, evidence: Evidence): string | null {
  const gates = gatesFailedBy(lane, evidence);
  const outputs = gates.map(({ command, output }) => `$ ${command}\n${output}`.trimEnd());
  return gates.length > 0 ? [`Your result fails ${gateNames(gates)}.`, ...outputs].join('\n\n') : null;
}
