import { isAbsolute } from 'node:path';
import { RefusedError } from '../../events/errors.ts';
import type { WorkerFacts } from '../../events/receipt.ts';
import { COMMAND_TOOLS, permittedTools } from '../../guard/posture.ts';
import { realPath } from '../../guard/real-path.ts';
import { openSandbox, type Sandbox } from '../../guard/sandbox.ts';
import { TaintLedger } from '../../guard/taint.ts';
import { type CommandOptions, type CommandResult, runCommand } from '../../process/run-command.ts';
import type { ToolName } from '../../profiles/models/presets.ts';
import type { LoopSettings } from './settings.ts';

/**
 * Nobody is there to answer a prompt or to close an editor, and a model would take npm's advice to update as a task.
 */
const UNATTENDED = { GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true', npm_config_update_notifier: 'false' };

interface GuardedTurn {
  settings: LoopSettings;
  signal: AbortSignal;
  facts: Partial<WorkerFacts>;
}

interface RunOptions extends Pick<CommandOptions, 'timeoutS' | 'maxOutput'> {
  cwd?: string;
  /** Its output is the text of files, so "permission denied" in it does not mean that a write was refused. */
  quotesFiles?: boolean;
}

/** Checks every path and command of one turn's tools, and lists on the receipt the writes that it refused. */
export class Guards {
  /** The preset's tools, less those that the posture or the lack of a sandbox takes away. */
  readonly tools: ToolName[];
  readonly #turn: GuardedTurn;
  readonly #sandbox: Sandbox;
  readonly #ledger: TaintLedger;
  readonly #commands = new Set<Promise<CommandResult>>();

  static async open(turn: GuardedTurn): Promise<Guards> {
    const { sandbox: mode, env, ...settings } = turn.settings;
    return new Guards(turn, await openSandbox({ ...settings, mode, env: { ...UNATTENDED, ...env } }));
  }

  private constructor(turn: GuardedTurn, sandbox: Sandbox) {
    const { tools, posture, config } = turn.settings;
    this.tools = permittedTools(tools, { ...turn.settings, sandbox: sandbox.kind }, config.env);
    this.#turn = turn;
    this.#sandbox = sandbox;
    this.#ledger = new TaintLedger(posture, config.env);
    turn.facts.sandbox = sandbox.kind;
  }

  /** What the user should know of a turn that has command tools and no sandbox. */
  get warning(): string | null {
    const { note } = this.#sandbox;
    const { tools, writeRegion } = this.#turn.settings;
    if (!note || !tools.some((name) => COMMAND_TOOLS.includes(name))) return null;
    return `${note}; ${writeRegion?.length ? 'to keep to the write region, this turn runs no commands' : 'commands are not confined'}`;
  }

  /** Throws if the turn has read untrusted content, and the posture forbids this tool after that. */
  assertAllowed(tool: ToolName): void {
    const refusal = this.#ledger.refusal(tool);
    if (refusal) throw new RefusedError(refusal);
  }

  /** Records that the model is given the output of `tool` for `subject`, which may taint the turn. */
  recordTaint(tool: ToolName, subject: string): void {
    this.#ledger.record(tool, subject);
    const { sources } = this.#ledger;
    if (sources.length > 0) Object.assign(this.#turn.facts, { tainted: true, tainted_by: sources });
  }

  mayRead(path: string): boolean {
    return this.#sandbox.mayRead(path);
  }

  /** Where a read of the model's path would really land. Throws if it may not be read. */
  readable(given: string): string {
    const path = realPath(this.#locate(given));
    if (!this.mayRead(path)) throw new RefusedError(`refused: ${given} may hold keys`);
    return path;
  }

  /** Where a write to the model's path would really land. Throws if it may not be written. */
  writable(given: string): string {
    const path = this.#locate(given);
    const checked = this.#sandbox.region.check(path);
    // A key's file is inside the region when the turn is in the home folder.
    if (checked.allowed && this.mayRead(checked.path)) return checked.path;
    this.#refuse([path]);
    throw new RefusedError(`refused: ${checked.allowed ? `${given} may hold keys` : checked.reason}`);
  }

  async run(argv: string[], options: RunOptions): Promise<CommandResult> {
    const { settings, signal } = this.#turn;
    const { cwd = settings.workdir } = options;
    const command = runCommand(this.#sandbox.wrap(argv, cwd), { ...options, cwd, env: this.#sandbox.env, signal });
    this.#commands.add(command);
    const result = await command;
    this.#commands.delete(command);
    this.#refuse(this.#sandbox.afterCommand(options.quotesFiles ? '' : result.output));
    return result;
  }

  /** Waits for the commands of a stopped turn to end. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#commands);
    await this.#sandbox.close();
  }

  /** Not `resolve`, which would fold `link/..` away where the system follows the link first. */
  #locate(given: string): string {
    return isAbsolute(given) ? given : `${this.#turn.settings.workdir}/${given}`;
  }

  #refuse(paths: string[]): void {
    if (paths.length === 0) return;
    const { facts, settings } = this.#turn;
    const inside = `${settings.root}/`;
    const named = paths.map((path) => (path.startsWith(inside) ? path.slice(inside.length) : path));
    facts.refused_writes = [...new Set([...(facts.refused_writes ?? []), ...named])];
  }
}
