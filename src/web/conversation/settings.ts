import type { RaceLane } from '../../cohort/state/race-state.ts';
import type { TurnBody } from '../../server/code/turn-body.ts';
import type { Reply } from '../api/client.ts';

export type Doctor = Reply<'get /api/doctor'>;

/** What the composer's controls are set to. */
export interface Settings {
  /** Null is Chimera's own loop. */
  provider: string | null;
  reach: 'read_only' | 'workspace' | 'workspace_shell';
  model: string;
  maxUsd: string;
  repoMap: boolean;
  explorer: boolean;
}

const DEFAULT_SETTINGS: Settings = {
  provider: null,
  reach: 'workspace',
  model: '',
  maxUsd: '',
  repoMap: false,
  explorer: false,
};

/** `external_agents` gives the key `claude` to the ACP adapter, and so lacks the claude CLI, which most users have. */
export function runnableAgents(doctor: Doctor | null): Doctor['external_agents'] {
  if (!doctor) return [];
  const cli = doctor.profiles.filter(({ key }) => key === 'claude').map((agent) => ({ ...agent, key: agent.spec }));
  return [...cli, ...doctor.external_agents].filter(({ available }) => available);
}

/** The user's choices over the defaults. Without a worker that can run, it is the own loop, or with no key an agent. */
export function settingsFor(chosen: Partial<Settings>, doctor: Doctor | null): Settings {
  const settings = { ...DEFAULT_SETTINGS, ...chosen };
  const agents = runnableAgents(doctor);
  if (!doctor || chosen.provider === null || agents.some(({ key }) => key === chosen.provider)) return settings;
  return { ...settings, provider: doctor.has_any_key ? null : (agents[0]?.key ?? null) };
}

const PROVIDERS: Record<string, string> = { claude: 'ext:claude', 'claude-acp': 'claude' };

/** The worker of a conversation's running or latest turn, and the reach that its tools give it. */
export function settingsOfLane({ spec, tools }: RaceLane): Partial<Settings> {
  if (spec.kind === 'external') return { provider: PROVIDERS[spec.profile] ?? spec.profile };
  if (tools.length === 0) return { provider: null };
  const editing = tools.includes('write_file') ? 'workspace' : 'read_only';
  return { provider: null, reach: tools.includes('bash') ? 'workspace_shell' : editing };
}

/** The API's own default of 8 suits a script. Someone who is watching has the Stop button. */
const MAX_STEPS = 100;

/** The fields of a turn for these settings. Those of the own loop are not sent to an external agent. */
export function turnFields({ provider, reach, model, maxUsd, repoMap, explorer }: Settings): Partial<TurnBody> {
  if (provider) return { provider };
  if (maxUsd && !(Number(maxUsd) > 0))
    throw new Error('The limit for a turn must be above $0. Change it under Options, or leave it empty for none.');
  return {
    max_usd: maxUsd ? Number(maxUsd) : null,
    model: model.trim() || null,
    posture: { reach },
    repo_map: repoMap,
    explorer,
    max_steps: MAX_STEPS,
  };
}
