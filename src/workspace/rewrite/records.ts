// What can be undone and redone: a file for each landing and in-place turn. An undo moves the edits that it has taken
// back from the undo stack to the redo stack, and a redo moves them the other way.

import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { defaultFolderMode, namesIn } from '../disk/files.ts';
import { DAMAGED, moveDamagedAway, readUnlessDamaged, writeStored } from '../disk/stored-json.ts';
import { foldersOf } from '../git/paths.ts';
import { line } from '../git/run.ts';
import { identitySchema } from '../identity.ts';
import { markMoveSchema } from '../landing/landed.ts';
import type { Home } from '../store/home.ts';
import type { Store } from '../store.ts';
import { tidyUp } from '../tidy-up.ts';
import { type Folder, type Plan, planSchema, reversed, withUsersPermissions } from './plan.ts';

const MAX_RECORDS = 100;
const COUNTER_CHARS = 5;

export type Stack = 'undo' | 'redo';

export const STACKS: readonly Stack[] = ['undo', 'redo'];

export const otherStack = (stack: Stack): Stack => (stack === 'undo' ? 'redo' : 'undo');

export const recordSchema = z.object({
  token: z.string(),
  description: z.string(),
  /** What was done to the user's files. Taking the record from its stack reverses this. */
  plan: planSchema,
  landed: markMoveSchema.nullable(),
  /** Paths that changed too, and that an undo cannot or must not take back. */
  leftAlone: z.array(z.string()),
  /** Files in which the user changed the worker's lines during the turn. They do not hold up the undo of the others. */
  shared: z.array(z.string()).optional(),
  /** Files that an undo takes back only as far as the user's own version, and the token for what came before that. */
  earlierParts: z.array(z.object({ path: z.string(), token: z.string() })).optional(),
  identity: identitySchema.optional(),
});

export type UndoRecord = z.infer<typeof recordSchema>;

/** Oldest first. A file is named TOKEN.json, or COUNTER.TOKEN.json where the token would not sort last. */
function entriesIn(home: Home, stack: Stack): { name: string; token: string }[] {
  return namesIn(home.path(stack))
    .sort()
    .flatMap((name) => {
      const token = name.match(/^(?:\w+\.)?(\w+)\.json$/)?.[1];
      return token ? { name, token } : [];
    });
}

function filesOf(home: Home, stack: Stack, token: string): string[] {
  return entriesIn(home, stack).flatMap((entry) => (entry.token === token ? home.path(stack, entry.name) : []));
}

/** Oldest first. */
export function tokensIn(home: Home, stack: Stack = 'undo'): string[] {
  return entriesIn(home, stack).map(({ token }) => token);
}

function nextCounter(home: Home, stack: Stack): string {
  const last = Number.parseInt(entriesIn(home, stack).at(-1)?.name.slice(0, COUNTER_CHARS) ?? '0', 36);
  return (last + 1).toString(36).padStart(COUNTER_CHARS, '0');
}

/** Starts with a counter, not the time, so that the order of tokens survives a change of the clock. */
export function newToken(home: Home): string {
  return `${nextCounter(home, 'undo')}${randomBytes(5).toString('hex')}`;
}

/** A damaged record is rebuilt from its snapshots. One that cannot be is set aside, and counts as missing. */
export async function readRecord(store: Store, stack: Stack, token: string): Promise<UndoRecord | null> {
  const file = filesOf(store.home, stack, token).at(-1);
  const record = file ? readUnlessDamaged(file, recordSchema) : null;
  if (!file || record !== DAMAGED) return record as UndoRecord | null;
  const plan = await planFromSnapshots(store, token);
  if (!plan) moveDamagedAway(file);
  const description = `${token} (its damaged record was rebuilt from snapshots, which hold no ignored files)`;
  return plan && { token, description, plan: stack === 'undo' ? plan : reversed(plan), landed: null, leftAlone: [] };
}

/** The project's files before and after a landing or a turn. */
export function snapshotsOf(store: Store, token: string): { before: string; after: string } | null {
  const before = store.pinned(token, 'from') ?? store.pinned(token, 'before');
  const after = store.pinned(token, 'to') ?? store.pinned(token, 'after');
  return before && after ? { before, after } : null;
}

async function planFromSnapshots(store: Store, token: string): Promise<Plan | null> {
  const trees = snapshotsOf(store, token);
  if (!trees || trees.before === trees.after) return null;
  const edits = (await store.edits(trees.before, trees.after)).map(withUsersPermissions);
  const [first, second] = [foldersOf(await store.list(trees.before)), foldersOf(await store.list(trees.after))];
  const onlyIn = (one: Set<string>, other: Set<string>): Folder[] =>
    [...one].filter((path) => !other.has(path)).map((path) => ({ path, mode: defaultFolderMode() }));
  return { edits, newFolders: onlyIn(second, first), oldFolders: onlyIn(first, second) };
}

/** A tree of every version of every file that `plan` names. */
export function contentsOf(store: Store, plan: Plan): Promise<string> {
  const blobs = plan.edits.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const entries = new Set(blobs.map(({ blob }) => `100644 blob ${blob}\t${blob}\n`));
  return line(store.git(['mktree'], { input: [...entries].join('') }));
}

/** Pins those versions for as long as the token is on either stack. */
export async function keepContents(store: Store, token: string, plan: Plan): Promise<void> {
  const tree = await contentsOf(store, plan);
  await store.pin(token, tree, tree);
}

/** Puts a record on top of a stack, in place of any that the stack has for the same token. */
export async function pushRecord(store: Store, stack: Stack, record: UndoRecord): Promise<void> {
  const { home } = store;
  const { token } = record;
  const [counter, replaced] = [nextCounter(home, stack), filesOf(home, stack, token)];
  await writeStored(home.path(stack, token.startsWith(counter) ? `${token}.json` : `${counter}.${token}.json`), record);
  for (const file of replaced) await rm(file, { force: true });
  for (const old of tokensIn(home, stack).slice(0, -MAX_RECORDS)) await dropRecord(store, stack, old);
  await tidyUp(store);
}

/** Changes a record, and leaves it at its place in the stack. */
export async function updateRecord({ home }: Store, stack: Stack, record: UndoRecord): Promise<void> {
  for (const file of filesOf(home, stack, record.token)) await writeStored(file, record);
}

export async function dropRecord(store: Store, stack: Stack, token: string): Promise<void> {
  for (const file of filesOf(store.home, stack, token)) await rm(file, { force: true });
  if (!tokensIn(store.home, otherStack(stack)).includes(token)) await store.unpin(token);
}
