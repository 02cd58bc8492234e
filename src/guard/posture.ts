import { UsageError } from '../events/errors.ts';
import { type Env, isSwitchedOff } from '../process/environment.ts';
import { alternatives, closest } from '../profiles/config/suggest.ts';
import { TOOL_NAMES } from '../profiles/models/presets.ts';
import type { SandboxKind } from './sandbox.ts';

/** Each from the strictest to the loosest. */
export const REACHES = ['read_only', 'workspace', 'workspace_shell'] as const;
export const APPROVALS = ['always', 'suspicious', 'never'] as const;
export type Reach = (typeof REACHES)[number];
export type Approval = (typeof APPROVALS)[number];

export interface Posture {
  reach?: Reach | null;
  approval?: Approval | null;
}

export const WRITE_TOOLS = ['write_file', 'edit_file', 'replace_in_file'];
/** `git` and `test` run programs that the project's files name, so they reach as far as the shell. */
export const COMMAND_TOOLS = ['bash', 'git', 'test'];

export interface ToolLimits {
  posture?: Posture | null;
  allowTools?: readonly string[] | null;
  denyTools?: readonly string[] | null;
  writeRegion?: readonly string[] | null;
  sandbox: SandboxKind;
}

/** What was asked for, held within the environment's limits. With no posture, every tool is in reach. */
export function settlePosture(asked: Posture | null | undefined, env: Env): { reach: Reach; approval: Approval } {
  const reach = asked ? (asked.reach ?? 'workspace') : 'workspace_shell';
  const approval = asked?.approval ?? (isSwitchedOff(env.CHIMERA_TAINT_NARROW) ? 'never' : 'suspicious');
  return {
    reach: limited(reach, REACHES, 'CHIMERA_REACH', env),
    approval: limited(approval, APPROVALS, 'CHIMERA_APPROVAL', env),
  };
}

/** The tools of `offered` that a turn may have. */
export function permittedTools<Name extends string>(offered: readonly Name[], limits: ToolLimits, env: Env): Name[] {
  const { reach } = settlePosture(limits.posture, env);
  // Only a sandbox can hold a command to a write region.
  const unconfinable = limits.sandbox === 'none' && Boolean(limits.writeRegion?.length);
  const denied = [
    ...(reach === 'read_only' ? WRITE_TOOLS : []),
    ...(reach !== 'workspace_shell' || unconfinable ? COMMAND_TOOLS : []),
    ...toolNames(limits.denyTools ?? [], 'deny_tools'),
    ...(listIn('CHIMERA_TOOL_DENYLIST', env) ?? []),
  ];
  const allowlists = [
    limits.allowTools && toolNames(limits.allowTools, 'allow_tools'),
    listIn('CHIMERA_TOOL_ALLOWLIST', env),
  ];
  return offered.filter((name) => !denied.includes(name) && allowlists.every((list) => list?.includes(name) ?? true));
}

function limited<Level extends string>(asked: Level, levels: readonly Level[], variable: string, env: Env): Level {
  const typed = env[variable]?.trim().toLowerCase();
  if (!typed) return asked;
  const limit = levels.find((level) => level === typed);
  if (!limit) throw new UsageError(`${variable} cannot be "${typed}"`, alternatives(typed, levels, 'values'));
  return levels.indexOf(limit) < levels.indexOf(asked) ? limit : asked;
}

function listIn(variable: string, env: Env): string[] | null {
  const names = env[variable]?.split(/[\s,]+/).filter(Boolean) ?? [];
  return names.length > 0 ? toolNames(names, variable) : null;
}

/** A list may name tools that Chimera does not have. But a misspelt denial would leave the tool in the model's hands. */
function toolNames(typed: readonly string[], source: string): string[] {
  return typed.map((entry) => {
    const name = entry.trim().toLowerCase();
    const likely = closest(name, [...TOOL_NAMES, 'run_shell']);
    if (likely && likely !== name)
      throw new UsageError(`unknown tool "${entry}" in ${source}`, [`did you mean "${likely}"?`]);
    return name === 'run_shell' ? 'bash' : name;
  });
}
