import { type ClientContext, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import type { Session } from '../../events/driver.ts';
import type { Effort } from '../../events/effort.ts';
import { ChimeraError } from '../../events/errors.ts';
import type { ExternalProfile } from '../../profiles/agents/external-profile.ts';
import { isRefusal } from './errors.ts';
import { type InitializeResponse, initializeSchema, sessionSchema } from './messages.ts';
import { chooseOptions } from './session-options.ts';

export interface OpenedSession {
  session: Session & { id: string };
  /** The session is the earlier one, with its context. */
  loaded: boolean;
  canSteer: boolean;
  canSeeImages: boolean;
  /** What the user asked for and the agent could not do. */
  notes: string[];
}

export interface SessionRequest {
  cwd: string;
  earlier: Session | null;
  profile: ExternalProfile;
  effort: Effort | undefined;
  /** Called once the agent has shown that it speaks the protocol. */
  onInitialized(): void;
}

/** Initializes a new process, then loads the earlier session if the agent can, or else starts a new one. */
export async function openSession(agent: ClientContext, request: SessionRequest): Promise<OpenedSession> {
  const { cwd, earlier, profile, effort } = request;
  const initialized = initializeSchema.parse(
    await agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'chimera', version: manifest.version },
      clientCapabilities: {
        fs: { readTextFile: true, writeTextFile: true },
        terminal: false,
        elicitation: { form: {} },
      },
    }),
  );
  request.onInitialized();
  if (initialized.protocolVersion !== PROTOCOL_VERSION) {
    const versions = `the agent speaks ACP version ${initialized.protocolVersion}, and Chimera ${PROTOCOL_VERSION}`;
    throw new ChimeraError(versions, ['update the older of the two']);
  }

  const params = { cwd, mcpServers: [], ...(profile.acp?.sessionMeta && { _meta: profile.acp.sessionMeta }) };
  const method = resumeMethod(initialized);
  const loadedReply =
    earlier?.id && method
      ? await agent.request(method, { ...params, sessionId: earlier.id }).catch(ignoreUnknownSession)
      : undefined;
  const loaded = loadedReply !== undefined;
  const state = sessionSchema.parse(loaded ? loadedReply : await agent.request('session/new', params));
  const id = loaded ? earlier?.id : state.sessionId;
  if (!id) throw new ChimeraError('the agent began a session and gave it no id');

  const { model, notes } = await chooseOptions(agent, { ...state, sessionId: id }, profile, effort);
  const agentVersion = initialized.agentInfo?.version ?? null;
  return {
    session: { id, model, agentVersion, costUsd: loaded ? earlier?.costUsd : undefined },
    loaded,
    canSteer: initialized._meta?.steering?.supported ?? false,
    canSeeImages: initialized.agentCapabilities?.promptCapabilities?.image ?? false,
    notes,
  };
}

/** An agent that cannot replay a session's history may still be able to go on with it. */
function resumeMethod({ agentCapabilities: can }: InitializeResponse): 'session/load' | 'session/resume' | null {
  if (can?.loadSession) return 'session/load';
  return can?.sessionCapabilities?.resume ? 'session/resume' : null;
}

/** Agents use different error codes for an unknown session, so any refusal is taken to mean that. */
function ignoreUnknownSession(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
  return undefined;
}
