import type { Env } from '../../process/environment.ts';

export const PROTOCOLS = ['stream-json', 'text', 'acp'] as const;

/** How to start an agent that Chimera did not write. */
export interface ExternalProfile {
  name: string;
  label: string;
  /** Run with no shell. `{task}` and `{workdir}` are filled in for each turn. */
  command: string[];
  protocol: (typeof PROTOCOLS)[number];
  /** The task goes to standard input. */
  stdin: boolean;
  /** For one turn. Null is no limit. */
  timeoutS: number | null;
  /** How long the agent may print nothing. Null is no limit. */
  silenceS?: number | null;
  /** The variables that the agent declares. */
  env: string[] | null;
  setEnv: Env;
  /** It is built in, or extends one that is. */
  builtIn: boolean;
  /** Added to the command to continue `{session}`. */
  resumeArgs?: string[];
  /** Added so that the agent reads stream-json on stdin: images, messages in mid-turn and permissions. */
  twoWayArgs?: string[];
  /** Added to choose `{model}`. An ACP agent that has none is asked through the protocol. */
  modelArgs?: string[];
  /** Added to ask for `{effort}`. An ACP agent is asked through the protocol. */
  effortArgs?: string[];
  /** Added to hold a run to `{usd}`. */
  budgetArgs?: string[];
  /** Models to offer in a picker. The agent may have more. */
  models?: string[];
  /**
   * Written for each start of the agent, with `{workdir_json}` filled in. `namedBy` is the flag or the variable that
   * gives it the path.
   */
  files?: { name: string; content: string; namedBy: string }[];
  /** The project's commands and skills that the agent expands itself, by their folder. */
  commandFolders?: string[];
  installHint?: string;
  loginHint?: string;
  /** What `doctor` says about it. */
  notes?: string;
  acp?: {
    /** The session mode to ask for, in place of the agent's first. */
    mode?: string;
    /** The model to ask for, in place of the agent's own choice. */
    model?: string;
    /** Sent as `_meta` when a session is opened. */
    sessionMeta?: Record<string, unknown>;
    /** Its token counts leave out all but the turn's last reply. */
    reportsLastReplyOnly?: boolean;
    reportsNoCost?: boolean;
  };
}
