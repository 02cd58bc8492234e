import * as z from 'zod';
import { changeWithPatchSchema } from '../../cohort/state/race-event.ts';
import { conversationId } from './turn-body.ts';
import { TURN_EVENTS } from './turn-frames.ts';

export const ok = z.object({ ok: z.boolean() });

export const sessionParams = z.object({ id: conversationId });

export const sessionRow = z.object({
  id: z.string(),
  title: z.string(),
  workspace: z.string(),
  turns: z.int(),
  updated_at: z.number().describe('Seconds since the epoch.'),
  running: z.boolean(),
});

export const sessionReply = z.object({
  id: z.string(),
  workspace: z.string(),
  exchanges: z.array(
    z.object({
      worker: z.string(),
      changes: z.array(changeWithPatchSchema),
      verified: TURN_EVENTS.verified.nullable(),
      receipt: TURN_EVENTS.done.nullable(),
      cached_tokens: z.number().nullable(),
      error: z.string().nullable(),
      turn: z.int(),
      you: z.string(),
      answer: z.string(),
      tools: z.array(TURN_EVENTS.tool),
      edits: z.array(TURN_EVENTS.edit),
      blocks: z.array(z.looseObject({ kind: z.string() })).describe('The transcript, in order.'),
      running: z.boolean(),
      reverted: z.boolean(),
    }),
  ),
});
