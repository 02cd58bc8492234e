import { oneLine } from '../../events/plain-text.ts';
import { setDeadline } from '../../process/deadline.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { type AgentTurn, failure } from '../agent/turn.ts';
import { tryByHand } from './faults.ts';

const CONNECT_S = 180;
/** An agent may print a banner before it speaks. One that prints a prompt or a usage text never will. */
const AFTER_JUNK_S = 15;
const MAX_JUNK_LINES = 100;

/** Stops a turn whose agent does not get as far as a session. */
export class Patience {
  readonly #turn: AgentTurn;
  readonly #profile: ExternalProfile;
  readonly #clearDeadline: () => void;
  #junk: { first: string; lines: number; clearDeadline: () => void } | null = null;
  #speaksAcp = false;

  constructor(turn: AgentTurn, profile: ExternalProfile) {
    this.#turn = turn;
    this.#profile = profile;
    this.#clearDeadline = setDeadline(CONNECT_S, () => this.#giveUp(`did not answer within ${CONNECT_S} s`));
  }

  heardJunk(line: string): void {
    if (this.#speaksAcp) return;
    const giveUp = (): void => this.#giveUp(`printed text that is not ACP: ${this.#junk?.first}`);
    this.#junk ??= { first: oneLine(line, 200), lines: 0, clearDeadline: setDeadline(AFTER_JUNK_S, giveUp) };
    if (++this.#junk.lines > MAX_JUNK_LINES) giveUp();
  }

  heardAcp(): void {
    this.#speaksAcp = true;
    this.#junk?.clearDeadline();
  }

  end(): void {
    this.heardAcp();
    this.#clearDeadline();
  }

  #giveUp(fault: string): void {
    this.#turn.stop(failure(`${this.#profile.name} ${fault}`, tryByHand(this.#profile)));
  }
}
