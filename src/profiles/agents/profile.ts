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
  /** The variables that the agent declares. */
  env: string[] | null;
  setEnv: Env;
  /** It is built in, or extends one that is. */
  builtIn: boolean;
  /** Added to the command to continue `{session}`. */
  resumeArgs?: string[];
  installHint?: string;
  loginHint?: string;
  /** What `doctor` says about it. */
  notes?: string;
  acp?: {
    /** The session mode to ask for, in place of the agent's first. */
    mode?: string;
    /** Its token counts leave out all but the turn's last reply. */
    reportsLastReplyOnly?: boolean;
    reportsNoCost?: boolean;
  };
}
