import type { Env } from '../process/environment.ts';
import { TOOL_NAMES } from '../profiles/models/presets.ts';
import { COMMAND_TOOLS, permittedTools, type Reach, settlePosture, type ToolLimits, WRITE_TOOLS } from './posture.ts';

export interface Worker extends ToolLimits {
  external: boolean;
  inPlace: boolean;
  /** Short for `posture: { reach }`. */
  reach?: Reach;
  /** The preset's. By default all. */
  tools?: readonly string[];
  /** From `unconfinedChecksNote`. */
  checksNote?: string | null;
  /** Whose limits hold. */
  env: Env;
}

/** The reply of `POST code/posture`. */
export interface PostureFacts {
  writes: 'nothing' | 'workspace';
  workspace: string;
  shell: 'none' | 'isolated' | 'host' | 'refused';
  pauses: 'always' | 'tainted' | 'never';
  fell_back_to_host: boolean;
  unguarded: boolean;
  external_agent: string | null;
  line: string;
}

const PAUSES = { always: 'always', suspicious: 'tainted', never: 'never' } as const;

function abilities(worker: Worker): { edits: boolean; shell: PostureFacts['shell'] } {
  const { reach, posture = reach && { reach }, tools = TOOL_NAMES, env, sandbox } = worker;
  const has = (kind: string[], changes: Partial<ToolLimits> = {}): boolean =>
    permittedTools(tools, { ...worker, posture, ...changes }, env).some((name) => kind.includes(name));
  const edits = has(WRITE_TOOLS);
  if (has(COMMAND_TOOLS)) return { edits, shell: sandbox === 'none' ? 'host' : 'isolated' };
  return { edits, shell: has(COMMAND_TOOLS, { writeRegion: null }) ? 'refused' : 'none' };
}

/** What holds for this worker, and no more. */
export function postureLine(worker: Worker): string {
  const { external, inPlace, writeRegion, sandbox } = worker;
  const undo = inPlace
    ? 'A copy is taken first, and the turn can be undone.'
    : 'It works in a copy of the project, and a landing can be undone.';
  const safety = worker.checksNote ? `${worker.checksNote} ${undo}` : undo;
  if (external) {
    const region = writeRegion?.length ? ' The write region holds only for writes that it routes through Chimera.' : '';
    return `An external agent, which Chimera does not confine. ${safety}${region}`;
  }

  const { edits, shell } = abilities(worker);
  const place = writeRegion?.length ? writeRegion.join(', ') : inPlace ? 'the project' : 'its lane';
  switch (shell) {
    case 'isolated':
      return `Edits only inside ${place}; commands run in a sandbox (${sandbox}). ${safety}`;
    case 'host':
      return `Commands run with no sandbox, so they can read and write anywhere. ${safety}`;
    case 'refused':
      return `Edits only inside ${place}; runs no commands, as there is no sandbox to hold them there. ${safety}`;
    case 'none':
      return edits ? `Edits only inside ${place}; runs no commands. ${safety}` : 'Reads only: no edits, no commands.';
  }
}

/** For a turn in the user's own folder. `agent` is an external agent's name, or null for the own loop. */
export function describePosture(
  request: ToolLimits & Pick<Worker, 'env' | 'checksNote'> & { workspace: string; agent: string | null },
): PostureFacts {
  const { workspace, agent, posture, env } = request;
  const worker = { ...request, external: agent !== null, inPlace: true };
  const { edits, shell } = worker.external ? { edits: true, shell: 'host' as const } : abilities(worker);
  return {
    writes: edits || shell === 'host' || shell === 'isolated' ? 'workspace' : 'nothing',
    workspace,
    shell,
    pauses: worker.external ? 'never' : PAUSES[settlePosture(posture, env).approval],
    fell_back_to_host: !worker.external && shell === 'host',
    unguarded: shell === 'host',
    external_agent: agent,
    line: postureLine(worker),
  };
}
