import { type ClientContext, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import type { Session } from '../../events/driver.ts';
import { ChimeraError } from '../../events/errors.ts';
import { isRefusal } from './faults.ts';
import { type Greeting, greetingSchema, sessionSchema } from './messages.ts';

export interface Opened {
  session: Session & { id: string };
  /** The session is the earlier one, with its context. */
  loaded: boolean;
  canSteer: boolean;
}

export interface Wishes {
  cwd: string;
  earlier: Session | null;
  mode: string | undefined;
  /** Called once the agent has shown that it speaks the protocol. */
  onGreeting(): void;
}

/** Greets a new process, and takes up the earlier session if the agent can, or else begins one. */
export async function openSession(agent: ClientContext, wishes: Wishes): Promise<Opened> {
  const { cwd, earlier, mode } = wishes;
  const greeting = greetingSchema.parse(
    await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'chimera', version: manifest.version },
      clientCapabilities: { fs: { readTextFile: true, writeTextFile: true }, terminal: false },
    }),
  );
  wishes.onGreeting();
  if (greeting.protocolVersion !== PROTOCOL_VERSION) {
    const versions = `the agent speaks ACP version ${greeting.protocolVersion}, and Chimera ${PROTOCOL_VERSION}`;
    throw new ChimeraError(versions, ['update the older of the two']);
  }

  const place = { cwd, mcpServers: [] };
  const method = wayBack(greeting);
  const loadedReply =
    earlier?.id && method
      ? await agent.request(method, { ...place, sessionId: earlier.id }).catch(unlessLost)
      : undefined;
  const loaded = loadedReply !== undefined;
  const state = sessionSchema.parse(loaded ? loadedReply : await agent.request('session/new', place));
  const id = loaded ? earlier?.id : state.sessionId;
  if (!id) throw new ChimeraError('the agent began a session and gave it no id');

  const { currentModeId, availableModes = [] } = state.modes ?? {};
  if (mode && mode !== currentModeId && availableModes.some((offered) => offered.id === mode)) {
    await agent.request('session/set_mode', { sessionId: id, modeId: mode });
  }

  const model = state.configOptions?.[0]?.currentValue ?? state.models?.currentModelId ?? null;
  const agentVersion = greeting.agentInfo?.version ?? null;
  return {
    session: { id, model, agentVersion, costUsd: loaded ? earlier?.costUsd : undefined },
    loaded,
    canSteer: greeting._meta?.steering?.supported ?? false,
  };
}

/** An agent that cannot replay a session's history may still be able to go on with it. */
function wayBack({ agentCapabilities: can }: Greeting): 'session/load' | 'session/resume' | null {
  if (can?.loadSession) return 'session/load';
  return can?.sessionCapabilities?.resume ? 'session/resume' : null;
}

/** Agents share no error code for a session that they do not have. */
function unlessLost(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
  return undefined;
}
