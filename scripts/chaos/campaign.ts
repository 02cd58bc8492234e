import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import type { Blow } from './blow.ts';
import type { Fault } from './faults.ts';
import type { Phase } from './scene.ts';
import { type Trial, Trials } from './trials.ts';

export const PHASES: Phase[] = [
  'race',
  'check',
  'sandboxed check',
  'resume',
  'fork',
  'land',
  'land transaction',
  'land swap',
  'land recovery',
  'undo',
  'undo transaction',
  'undo swap',
  'undo recovery',
  'redo',
  'redo transaction',
  'redo swap',
  'redo recovery',
];

const MAX_DELAY_MS = 30;

export interface Campaign {
  kills: number;
  seed: number;
  faults: Fault[];
  phases: Phase[];
  log(line: string): void;
}

export interface Tally {
  struck: (Trial & { fault: string })[];
  failures: number;
}

/** A source of whole numbers below a limit, the same for the same seed. */
export function dice(seed: number): (limit: number) => number {
  let throws = 0;
  return (limit) => createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit;
}

/** Aims at each phase in turn, with one fault a round. A blow that comes after its command has ended is dealt anew. */
export async function runCampaign({ kills, seed, faults, phases, log }: Campaign): Promise<Tally> {
  const roll = dice(seed);
  const tally: Tally = { struck: [], failures: 0 };
  let trials: Trials | null = null;
  for (let done = 0; done < kills; done = tally.struck.length + tally.failures) {
    trials ??= await Trials.rehearsed();
    const phase = phases[done % phases.length] as Phase;
    const fault = faults[Math.floor(done / phases.length) % faults.length] as Fault;
    const step = roll(await trials.stepsOf(phase));
    const blow: Blow = { phase, fault, step, delayMs: phase.endsWith('swap') ? 0 : roll(2) * roll(MAX_DELAY_MS) };
    const title = `${done + 1}. ${fault.name}, ${blow.delayMs} ms after step ${step} of ${phase}`;
    try {
      const trial = await trials.run(blow);
      if (trial.struckIn) tally.struck.push({ ...trial, fault: fault.name });
      log(`${title}: ${trial.struckIn ? 'ok' : 'too late'}`);
    } catch (error) {
      log(`${title}: FAILED\n${inspect(error)}`);
      tally.failures += 1;
      trials = null;
    }
  }
  return tally;
}
