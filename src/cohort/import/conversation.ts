// The first release kept a conversation as conversation.json, with a record and a journal for each turn.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { LaneEventBody } from '../../events/lane-event.ts';
import { NOTHING_REPORTED, resultWithoutWorker } from '../../events/loop-event.ts';
import type { Masker } from '../../process/masker.ts';
import { CHECK_STATES } from '../../verdict/check.ts';
import { receiptSchema, sessionSchema } from '../state/lane-event-schema.ts';
import { conversationDefinition } from '../state/new-definition.ts';
import {
  changeWithPatchSchema,
  JOURNAL_FORMAT,
  type UnnumberedEvent,
  type WholeRaceEvent,
  wholeRaceEvent,
} from '../state/race-event.ts';
import { parseStored, readJson } from '../stored-file.ts';
import { readLaneEvents } from './lane-events.ts';

const FORMAT = 1;

const recordSchema = z.object({
  format: z.literal(FORMAT),
  title: z.string(),
  workspace: z.string(),
  updated_at: z.iso.datetime(),
  turns: z.array(
    z.object({
      worker: z.string(),
      revert_token: z.string().nullable(),
      /** How many turns the conversation had when this one was taken back. */
      reverted_after: z.number().nullable(),
    }),
  ),
  workers: z.array(z.object({ key: z.string(), session: sessionSchema.nullable(), heard: z.number() })),
});

const turnSchema = z.object({
  message: z.string(),
  worker: z.string(),
  changes: z.array(changeWithPatchSchema),
  verified: z
    .object({
      command: z.string().nullable(),
      source: z.string(),
      state: z.enum(CHECK_STATES),
      output: z.string().optional(),
    })
    .nullable(),
  receipt: receiptSchema.nullable(),
  error: z.string().nullable(),
});

export type OldConversation = z.infer<typeof recordSchema>;
type OldTurn = z.infer<typeof turnSchema>;

export const oldConversationFile = (dir: string): string => join(dir, 'conversation.json');

export function readOldConversation(dir: string, masker: Masker): OldConversation {
  const path = oldConversationFile(dir);
  const record = parseStored(path, readJson(path), recordSchema, FORMAT);
  // That release masked a secret in the folder's path too.
  return { ...record, workspace: masker.readings(record.workspace).find(existsSync) ?? record.workspace };
}

export async function* eventsOfConversation(dir: string, record: OldConversation): AsyncGenerator<UnnumberedEvent> {
  const at = Date.parse(record.updated_at);
  const ofRace = (body: WholeRaceEvent): UnnumberedEvent => wholeRaceEvent(body, at);
  const definition = conversationDefinition(basename(dir), record.workspace, '', record.updated_at);
  yield ofRace({ type: 'created', data: { format: JOURNAL_FORMAT, ...definition } });

  for (const [index, { worker }] of record.turns.entries()) {
    const number = index + 1;
    const turn = readTurn(join(dir, `turn-${number}.json`));
    yield ofRace({ type: 'lane_configured', data: { id: 'A', worker, label: turn.worker } });
    yield ofRace({ type: 'task', data: turn.message });
    yield* eventsOfTurn(join(dir, `turn-${number}.jsonl`), turn, { lane: 'A', turn: number, timestamp: at });
    yield* outcomeOf(turn).map(ofRace);
    for (const { revert_token: token, reverted_after: after } of record.turns) {
      if (token && after === number) yield ofRace({ type: 'undone', data: { token } });
    }
  }
  yield ofRace({ type: 'lane_configured', data: { id: 'A', workers: record.workers } });
}

/** A damaged turn hides no other, and its own journal may still be whole. */
function readTurn(path: string): OldTurn {
  try {
    return parseStored(path, readJson(path), turnSchema, FORMAT);
  } catch {
    return { message: '', worker: '', changes: [], verified: null, receipt: null, error: `${path} is damaged` };
  }
}

async function* eventsOfTurn(
  journal: string,
  { message, receipt, error }: OldTurn,
  stamp: { lane: string; turn: number; timestamp: number },
): AsyncGenerator<UnnumberedEvent> {
  const stamped = (body: LaneEventBody): UnnumberedEvent => ({ ...stamp, ...body });
  let result = resultWithoutWorker(error === null ? 'interrupted' : 'error', error, NOTHING_REPORTED);
  yield stamped({ type: 'turn_start', data: { task: message } });
  for await (const event of readLaneEvents(journal)) {
    if (event.type === 'result') result = { ...event.data, error: error ?? event.data.error };
    else if (event.type !== 'turn_start' && event.type !== 'turn_end') yield { lane: stamp.lane, ...event };
  }
  yield stamped({ type: 'result', data: result });
  yield stamped({ type: 'turn_end', data: receipt });
}

function outcomeOf({ changes, verified }: OldTurn): WholeRaceEvent[] {
  if (!verified) return [];
  const { command, source, state, output } = verified;
  return [
    { type: 'turn_changes', data: { changes, check: command === null ? null : { command, source } } },
    { type: 'turn_checked', data: { state, output } },
  ];
}
