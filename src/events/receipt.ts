/** What only the worker can know of a turn. It sets a field only when the thing happened. */
export interface WorkerFacts {
  stopped_reason: string;
  model: string | null;
  context_peak_tokens: number | null;
  tokens_per_second: number | null;
  route_meta: Record<string, unknown> | null;
  tainted: boolean;
  tainted_by: string[];
  memory_facts_used: number;
  memory_layer: string | null;
  memory_saved: string | null;
  memory_consolidated: number;
  fused: boolean;
  repo_map_used: boolean;
  /** The model that served each role that ran. */
  roles_used: Record<string, string>;
  /** What confined the turn's commands. Null for a worker that runs them its own way. */
  sandbox: string | null;
  /** The profile of an agent that Chimera did not write. */
  external: string | null;
  auto_approved: string[];
  refused_writes: string[];
  /** The calls that were not allowed to run, if any. */
  denied_calls?: string[];
}

/** Every file that the undo of an in-place turn would change, as a view lists it. */
export function undoableFiles({ files_changed, ignored_files_changed = [] }: Receipt): string[] {
  return [...files_changed, ...ignored_files_changed.map((path) => `${path} (ignored)`)];
}

/** What happened in one turn, whoever worked it. A number that the worker did not report is null. */
export interface Receipt extends WorkerFacts {
  answer: string;
  steps: number | null;
  tool_names: string[];
  /** The calls that ran and failed, if any. */
  failed_calls?: string[];
  prompt_tokens: number | null;
  completion_tokens: number | null;
  usd: number | null;
  /** The paths that the turn changed, but for ignored ones. */
  files_changed: string[];
  /** In the user's own folder, the ignored files that it changed, if any. An undo takes these back too. */
  ignored_files_changed?: string[];
  /** Takes back a turn in the user's own folder. Null in an isolated lane, and when nothing changed. */
  revert_token: string | null;
}
