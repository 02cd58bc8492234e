import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** A live process. Zombies are left out: they run nothing, and in a container nobody may ever collect them. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Its environment and resource limits as text, which is where a mark would be. */
  marks: string;
  /** It is between two programs, and Linux shows no environment for it. */
  isChangingProgram: boolean;
}

type Ids = Pick<ProcessEntry, 'pid' | 'parent' | 'group' | 'session'>;

export type TableSource = 'proc' | 'ps';

export const TABLE_SOURCE: TableSource = existsSync('/proc/self/stat') ? 'proc' : 'ps';

/** A machine that never stops starting processes must not keep one listing going for ever. */
const MAX_LISTINGS = 4;

export async function listProcesses(source: TableSource): Promise<ProcessEntry[]> {
  return source === 'proc' ? listFromProc() : listFromPs();
}

/** When a live process started, in clock ticks since the machine did. Null if there is none, or no /proc. */
export function startTimeOf(pid: number | 'self'): number | null {
  const stat = readStat(`${pid}`);
  return stat && stat.state !== 'Z' ? stat.startedAt : null;
}

function listFromProc(): ProcessEntry[] {
  const ownStart = readStat('self')?.startedAt ?? 0;
  const seen = new Map<string, ProcessEntry | null>();
  // A daemon forks and exits between the listing and the read, so list again until nothing is new.
  for (let listing = 0; listing < MAX_LISTINGS; listing++) {
    const fresh = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !seen.has(name));
    if (fresh.length === 0) break;
    for (const pid of fresh) seen.set(pid, readEntry(pid, ownStart));
  }
  return [...seen.values()].filter((entry) => entry !== null);
}

function readEntry(pid: string, ownStart: number): ProcessEntry | null {
  const stat = readStat(pid);
  // What is older than Chimera cannot be Chimera's.
  if (!stat || stat.state === 'Z' || stat.startedAt < ownStart) return null;
  const environment = readProc(pid, 'environ');
  const isChangingProgram = environment === '' && stat.state !== 'S' && stat.state !== 'I';
  return { ...stat.ids, marks: `${environment ?? ''}\n${readProc(pid, 'limits') ?? ''}`, isChangingProgram };
}

function readStat(pid: string): { state: string; startedAt: number; ids: Ids } | null {
  const text = readProc(pid, 'stat');
  if (!text) return null;
  // The program's name comes first, in brackets, and may itself hold brackets and spaces.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 20);
  const [state = '', parent, group, session] = fields;
  const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) };
  return { state, startedAt: Number(fields[19]), ids };
}

/** Null when the process has gone, or is another user's. */
export function readProc(pid: string, file: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return null;
  }
}

async function listFromPs(): Promise<ProcessEntry[]> {
  // Without a dash, `e` appends the environment on both macOS and Linux. They share no column for the session.
  const args = ['axeww', ...['pid', 'ppid', 'pgid', 'stat', 'command'].flatMap((column) => ['-o', `${column}=`])];
  const { execa } = await import('execa');
  const { stdout } = await execa('ps', args, { env: { PATH: '/bin:/usr/bin' }, extendEnv: false });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ](.*)$/gm)].map(([, pid, parent, group, rest = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    marks: rest,
    isChangingProgram: false,
  }));
}
