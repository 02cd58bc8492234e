import { listProcesses, readProc, TABLE_SOURCE } from './process-table.ts';

const MARKED = /\bCHIMERA_(MARK|LANE)=[^\0\s]/;
/** A mark as a resource limit: see mark.ts. */
const MARK_LIMIT = /^Max (file locks|resident set) +\d{19} /m;

/**
 * Whether a Chimera started this process, through an agent or a check. An agent may give what it starts an environment
 * of its own choosing, so the ancestors' environments are looked at too.
 */
export async function isInsideChimera(): Promise<boolean> {
  if (process.env.CHIMERA_MARK || process.env.CHIMERA_LANE) return true;
  if (TABLE_SOURCE === 'proc') return MARK_LIMIT.test(readProc('self', 'limits') ?? '') || hasMarkedAncestor(fromProc);
  const table = new Map((await listProcesses('ps')).map((entry) => [entry.pid, entry]));
  return hasMarkedAncestor((pid) => table.get(pid));
}

type LookUp = (pid: number) => { parent: number; marks: string } | undefined;

function hasMarkedAncestor(lookUp: LookUp): boolean {
  for (let entry = lookUp(process.ppid); entry; entry = entry.parent > 0 ? lookUp(entry.parent) : undefined) {
    if (MARKED.test(entry.marks)) return true;
  }
  return false;
}

const fromProc: LookUp = (pid) => ({
  parent: Number(/^PPid:\s*(\d+)/m.exec(readProc(`${pid}`, 'status') ?? '')?.[1]),
  marks: readProc(`${pid}`, 'environ') ?? '',
});
