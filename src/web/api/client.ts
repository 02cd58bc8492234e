import type * as z from 'zod';
import type { RaceState } from '../../cohort/state/race-state.ts';
import type { Refusal } from '../../events/refusal.ts';
import type { RaceCommand, ReplyTo } from '../../lanes/race/command.ts';
import type { Contracts } from '../../server/routes.ts';
import { describeFailure } from './refusals.ts';
import { currentToken, signOut } from './token.ts';

export const NO_ANSWER = 'Chimera does not answer. Is `chimera serve` still running?';

export type RouteKey = keyof Contracts;
type Parts<Key extends RouteKey> = keyof Contracts[Key] & ('params' | 'query' | 'body');
export type Given<Key extends RouteKey> = { [Part in Parts<Key>]: z.input<Contracts[Key][Part]> };
export type Reply<Key extends RouteKey> = Contracts[Key] extends { reply: infer Schema } ? z.output<Schema> : never;

/** Names a race or a conversation. */
export type RaceName = Pick<RaceState, 'kind' | 'id'>;
export const COLLECTIONS = { race: '/api/races', conversation: '/api/code/sessions' } as const;

/** The server said no. The message is worded for the page. */
export class Declined extends Error {
  readonly status: number;
  readonly refusal: Refusal | null;

  constructor(status: number, { detail, refusal }: { detail: string; refusal?: Refusal }) {
    super(describeFailure(detail, refusal));
    this.status = status;
    this.refusal = refusal ?? null;
  }
}

export async function request<Key extends RouteKey>(
  key: Key,
  given: Given<Key>,
  init?: RequestInit,
): Promise<Response> {
  const {
    params = {},
    query = {},
    body,
  } = given as Partial<Record<'params' | 'query' | 'body', Record<string, string>>>;
  const [method, template = ''] = key.split(' ');
  const path = template.replace(/\{(\w+)\}/g, (_whole, name) => encodeURIComponent(params[name] ?? ''));
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
  const token = currentToken();
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...init?.headers };
  const response = await fetch(`${path}?${search}`, { ...init, method, headers, body: JSON.stringify(body) }).catch(
    (cause) => {
      throw new Error(NO_ANSWER, { cause });
    },
  );
  if (response.ok) return response;
  if (response.status === 401 && token && token === currentToken()) signOut();
  throw new Declined(response.status, await response.json());
}

export async function call<Key extends RouteKey>(key: Key, given: Given<Key>): Promise<Reply<Key>> {
  return (await request(key, given)).json();
}

/** What the command changes comes back through the race's journal. */
export async function send<Command extends RaceCommand>(
  { kind, id }: RaceName,
  command: Command,
): Promise<ReplyTo<Command['type']>> {
  const { reply } = await call(`post ${COLLECTIONS[kind]}/{id}/commands`, { params: { id }, body: command });
  return reply as ReplyTo<Command['type']>;
}
