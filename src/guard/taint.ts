import type { Env } from '../process/environment.ts';
import { isSwitchedOff } from '../process/environment.ts';
import { COMMAND_TOOLS, type Posture, settlePosture, WRITE_TOOLS } from './posture.ts';

const GATED_TOOLS = [...WRITE_TOOLS, ...COMMAND_TOOLS];
/** A command can print a file as well as a read can. */
const WORKSPACE_READERS = ['read_file', 'search', ...COMMAND_TOOLS];

/** What untrusted content one turn has read. Such content may hold orders, so from then on the turn changes nothing. */
export class TaintLedger {
  readonly #armed: boolean;
  readonly #untrusted: string[];
  readonly #sources = new Set<string>();

  constructor(posture: Posture | null | undefined, env: Env) {
    this.#armed = settlePosture(posture, env).approval !== 'never';
    this.#untrusted = ['web_fetch', ...(isSwitchedOff(env.CHIMERA_TRUST_WORKSPACE) ? WORKSPACE_READERS : [])];
  }

  /** For the receipt, whether or not the gate is armed. */
  get sources(): string[] {
    return [...this.#sources];
  }

  /** Notes that the output of `tool`, about `subject`, has gone to the model. */
  record(tool: string, subject: string): void {
    if (this.#untrusted.includes(tool)) this.#sources.add(`${tool} ${subject}`.trim());
  }

  /** Why `tool` may not run now, or null if it may. */
  refusal(tool: string): string | null {
    const [first] = this.#sources;
    if (!this.#armed || first === undefined || !GATED_TOOLS.includes(tool)) return null;
    return `${tool} is refused: this turn is tainted by untrusted content (${first}). Say what you would do; the user can ask for it in a new turn.`;
  }
}
