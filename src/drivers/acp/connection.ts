import { type ClientContext, client, RequestError } from '@agentclientprotocol/sdk';
import { describeError } from '../../events/errors.ts';
import type { Exit } from '../../process/child.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { type AgentOptions, type AgentProcess, fillIn, launch } from '../agent/launch.ts';
import { elicitationSchema } from './elicitation.ts';
import type { OpenedSession } from './handshake.ts';
import { permissionSchema } from './messages.ts';
import { transportOver } from './transport.ts';
import type { TurnHandler } from './turn-handler.ts';

/** One process of an ACP agent, and the JSON-RPC connection to it. It lasts for many turns. */
export class Connection {
  readonly process: AgentProcess;
  readonly agent: ClientContext;
  readonly closed: Promise<unknown>;
  /** The turn that the agent is working on. Between turns its updates are ignored and its requests are refused. */
  handler: TurnHandler | null = null;
  /** Null until the handshake is done. */
  opened: OpenedSession | null = null;
  /** Null while the process lives. */
  exit: Exit | null = null;
  #isClosing = false;

  constructor(profile: ExternalProfile, options: AgentOptions) {
    const command = fillIn(profile.command, { workdir: options.workdir });
    this.process = launch(profile, command, { ...options, keepStdin: true });
    this.closed = this.process.child.exited.then((exit) => {
      this.exit = exit;
    });
    const transport = transportOver(this.process.child, {
      update: (params) => this.handler?.update(params),
      junk: (line) => this.handler?.junk(line),
      caughtUp: () => this.handler?.caughtUp(),
      broken: (error) => {
        this.handler?.fail(error);
        void this.close();
      },
    });
    // The SDK answers any other request, such as one for a terminal, with "method not found".
    this.agent = client({ name: 'chimera' })
      .onRequest('session/request_permission', permissionSchema, ({ params }) =>
        this.#serve((it) => it.answerPermission(params)),
      )
      .onRequest('elicitation/create', elicitationSchema, ({ params }) => this.#serve((it) => it.elicit(params)))
      .onRequest('fs/read_text_file', ({ params }) => this.#serve((it) => it.read(params)))
      .onRequest('fs/write_text_file', ({ params }) => this.#serve((it) => it.write(params)))
      .connect(transport).agent;
  }

  get isOpen(): boolean {
    return !this.#isClosing && this.exit === null;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.process.child.stdin.end();
    await this.process.child.stop();
  }

  /** The SDK would hide the cause of a failure behind "Internal error", and the model needs to read it. */
  async #serve<Response>(answer: (handler: TurnHandler) => Response | Promise<Response>): Promise<Response> {
    if (!this.handler) throw RequestError.invalidRequest(undefined, 'no turn is running');
    try {
      return await answer(this.handler);
    } catch (error) {
      throw RequestError.invalidParams(undefined, describeError(error));
    }
  }
}
