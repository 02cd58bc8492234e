// Stand-in agents: real processes that speak stream-json, text or ACP, and do the steps that they are given.
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { packageRoot } from '#root';
import { folderWith, read } from './files.ts';

export type Protocol = 'stream-json' | 'text' | 'acp';

/** The fields of one step are acted on in this order. Paths are from the agent's working folder. */
export interface Step {
  delayMs?: number;
  /** Waits until this file exists. */
  waitFor?: string;
  think?: string;
  /** `{task}` stands for the task. */
  say?: string;
  /** Written to stdout as it is, outside the protocol. */
  print?: string;
  /** Over ACP it asks for permission, then writes through the client. */
  write?: { path: string; content: string };
  remove?: string;
  shell?: string;
  /** ACP only: sends this `session/update`. */
  announce?: Record<string, unknown>;
  /** ACP only: sends this request to the client, and says the reply as JSON. */
  request?: { method: string; params: Record<string, unknown> };
  /** ACP only: answers the prompt with this error. */
  refuse?: { code: number; message: string; data?: unknown };
  /** Until it is cancelled. `stubborn` also ignores `session/cancel` and SIGTERM. */
  hang?: true | 'stubborn';
  /** Prints this on stderr and exits with status 3. */
  crash?: string;
}

export interface Agent {
  /** The default is stream-json. */
  protocol?: Protocol;
  steps?: Step[];
  /** In place of `steps`, for a task that contains the key. */
  when?: Record<string, Step[]>;
  /** Of each turn. The default is 0.01; null reports none. Every step reports 100 tokens in and 10 out. */
  costUsd?: number | null;
  /** ACP only: what it advertises. By default it can load a session and cannot be steered. */
  loadSession?: boolean;
  resume?: boolean;
  steering?: boolean;
  configOptions?: { id: string; category: string; currentValue: string; options: { value: string }[] }[];
  /** More keys for its table in config.toml, such as `timeout` or `env`. */
  profile?: Record<string, unknown>;
}

/** One thing that an agent was started with or sent. */
export interface Heard {
  pid: number;
  /** `start`, `task`, or an ACP method. */
  what: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests look into whatever was sent.
  data: any;
}

export interface StandIn {
  /** It takes its task on stdin, or over ACP. */
  command: string[];
  table: Record<string, unknown>;
  heard(what?: string): Heard[];
}

export function standIn(given: Agent | Step[]): StandIn {
  const agent = Array.isArray(given) ? { steps: given } : given;
  const { protocol = 'stream-json' } = agent;
  const dir = folderWith({ 'agent.json': JSON.stringify(agent), 'heard.jsonl': '' });
  const command = [process.execPath, join(packageRoot, 'test', 'kit', 'agent', `${protocol}.js`), dir];
  return {
    command,
    table: { command, protocol, ...(protocol !== 'acp' && { stdin: true }), ...agent.profile },
    heard: (what) =>
      read(dir, 'heard.jsonl')
        .split('\n')
        .slice(0, -1)
        .map((line): Heard => JSON.parse(line))
        .filter((entry) => what === undefined || entry.what === what),
  };
}

/** Text for config.toml, after which `ext:<name>` runs each of these. */
export function agentsConfig(agents: Record<string, Agent | Step[] | Pick<StandIn, 'table'>>): string {
  const tables = Object.entries(agents).map(([name, agent]) => [
    name,
    ('table' in agent ? agent : standIn(agent)).table,
  ]);
  return `${stringify({ external_agents: Object.fromEntries(tables) })}\n`;
}

/** The steps of an agent that writes these files, removes those that are null, and says "done". */
export function writes(files: Record<string, string | null>): Step[] {
  const edit = ([path, content]: [string, string | null]): Step =>
    content === null ? { remove: path } : { write: { path, content } };
  return [...Object.entries(files).map(edit), { say: 'done' }];
}
