import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import type { Image } from '../../events/attachment.ts';
import { NOT_DELIVERED } from '../../events/driver.ts';
import type { Child } from '../../process/child.ts';
import { setDeadline, waitAtMost } from '../../process/deadline.ts';
import { listOf, optionalText } from '../agent/json-line.ts';
import type { AgentTurn } from '../agent/turn.ts';
import { type Permissions, permissionRequestSchema } from './permissions.ts';

/** Claude Code acknowledges a message in about a second. A wrapper that first reads all of its input never does. */
const FIRST_LINE_S = 10;
/** How long an agent has to begin on a message that it had not taken when it gave its result. */
const NEXT_TURN_S = 3;
/** How long an interrupted agent has to report its cost and exit. */
const INTERRUPT_MS = 3000;

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('control_request'), request_id: z.string(), request: z.unknown() }),
  z.object({ type: z.literal('user'), uuid: z.string() }),
  z.object({ type: z.literal('command_lifecycle'), command_uuid: z.string(), state: z.literal('started') }),
  z.object({ type: z.literal('result') }),
  z.object({
    type: z.literal('system'),
    subtype: z.enum(['init', 'background_tasks_changed']),
    tasks: listOf(z.object({ task_type: optionalText })).catch([]),
  }),
]);

/**
 * The input of one run with `--input-format stream-json`: the user's messages, and the answers to the agent's
 * requests. The agent exits when its input is closed, so that is done once it has nothing left to work on.
 */
export class TwoWayInput {
  /** The agent was ended because it printed nothing in answer to its task. */
  wasIgnored = false;
  readonly #child: Child;
  readonly #turn: AgentTurn;
  readonly #permissions: Permissions;
  /** The messages that the agent has not yet given to its model. The first message is the task. */
  readonly #untaken = new Set<string>();
  readonly #taskId: string;
  #hasAnswered = false;
  #isBetweenTurns = false;
  #hasSubagents = false;
  #clearDeadline = (): void => {};

  constructor(child: Child, turn: AgentTurn, permissions: Permissions, task: string) {
    this.#child = child;
    this.#turn = turn;
    this.#permissions = permissions;
    this.#taskId = this.#send(task, turn.extras.images);
  }

  /** For a script, which may be a wrapper. The program itself is waited for, however busy the machine is. */
  giveUpUnlessAnswered(): void {
    this.#clearDeadline = setDeadline(FIRST_LINE_S, () => {
      this.wasIgnored = true;
      void this.#child.stop();
    });
  }

  /** The model gets the message with its next tool result, or else as a turn of its own in this run. */
  steer(text: string, images?: readonly Image[]): void {
    if (this.#child.stdin.writable && !this.#turn.stoppedBy) this.#send(text, images);
    else this.#turn.note(NOT_DELIVERED);
  }

  /** Any output shows that the agent is not waiting for the end of its input. */
  onOutput(): void {
    if (!this.#hasAnswered) this.#clearDeadline();
    this.#hasAnswered = true;
  }

  onLine(object: Record<string, unknown>): void {
    const line = lineSchema.safeParse(object).data;
    if (!line) return;
    if (line.type === 'control_request') this.#answer(line.request_id, line.request);
    else if (line.type === 'user') this.#untaken.delete(line.uuid);
    else if (line.type === 'command_lifecycle') this.#untaken.delete(line.command_uuid);
    else if (line.type === 'result') this.#onResult();
    else if (line.subtype === 'init') this.#onTurn();
    else this.#onBackgroundTasks(line.tasks.some(({ task_type: type }) => type === 'local_agent'));
  }

  /** After SIGTERM the agent reports nothing, so the cost of a stopped turn would be lost. */
  async interrupt(): Promise<void> {
    if (this.#hasAnswered) {
      const request = { subtype: 'interrupt', cancel_queued: true };
      this.#write({ type: 'control_request', request_id: randomUUID(), request });
      this.#child.stdin.end();
      await waitAtMost(INTERRUPT_MS, this.#child.exited);
    }
    await this.#child.stop();
  }

  /** For when the agent has exited. Of one that never confirmed even its task, nothing is known. */
  finish(): void {
    this.#clearDeadline();
    if (this.#hasAnswered && this.#untaken.has(this.#taskId)) return;
    this.#untaken.delete(this.#taskId);
    for (const _ of this.#untaken) this.#turn.note(NOT_DELIVERED);
  }

  #send(text: string, images: readonly Image[] = []): string {
    const blocks = images.map(({ path, mediaType }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data: readFileSync(path, 'base64') },
    }));
    // A slash command counts only in the last block.
    const content = blocks.length > 0 ? [...blocks, { type: 'text', text }] : text;
    const uuid = randomUUID();
    this.#untaken.add(uuid);
    this.#write({ type: 'user', uuid, message: { role: 'user', content } });
    return uuid;
  }

  #answer(id: string, request: unknown): void {
    const permission = permissionRequestSchema.safeParse(request).data;
    const answer = permission
      ? { subtype: 'success', response: this.#permissions.decide(permission) }
      : { subtype: 'error', error: 'Chimera does not answer this kind of request' };
    this.#write({ type: 'control_response', response: { request_id: id, ...answer } });
  }

  #onTurn(): void {
    this.#isBetweenTurns = false;
    this.#clearDeadline();
  }

  #onResult(): void {
    this.#isBetweenTurns = true;
    if (this.#hasSubagents) return;
    if ([...this.#untaken].some((id) => id !== this.#taskId)) this.#closeUnlessItGoesOn();
    else this.#child.stdin.end();
  }

  /** A subagent in the background needs its permissions too. A server in the background would never end. */
  #onBackgroundTasks(hasSubagents: boolean): void {
    this.#hasSubagents = hasSubagents;
    if (this.#isBetweenTurns && !hasSubagents) this.#closeUnlessItGoesOn();
  }

  #closeUnlessItGoesOn(): void {
    this.#clearDeadline();
    this.#clearDeadline = setDeadline(NEXT_TURN_S, () => this.#child.stdin.end());
  }

  #write(line: object): void {
    if (this.#child.stdin.writable) this.#child.stdin.write(`${JSON.stringify(line)}\n`);
  }
}
