import * as z from 'zod';
import { receiptSchema } from '../../cohort/state/lane-event-schema.ts';
import type { ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall } from '../../events/message.ts';
import { CHECK_STATES } from '../../verdict/check.ts';
import type { Frame } from '../streams/event-stream.ts';
import type { TurnEvent } from './turn-log.ts';

const ARGUMENT_CHARS = 200;
const OBSERVATION_CHARS = 400;

export const TURN_EVENTS = {
  session: z.object({ session_id: z.string() }),
  token: z.object({ text: z.string() }),
  tool: z.object({
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()),
    ok: z.boolean(),
    observation: z.string(),
  }),
  edit: z.object({ path: z.string(), patch: z.string() }),
  verified: z.object({
    command: z.string().nullable(),
    source: z.string(),
    state: z.enum(CHECK_STATES),
    output: z.string().optional(),
    revert_token: z.string(),
  }),
  done: receiptSchema,
  error: z.object({ message: z.string(), receipt: receiptSchema.nullable() }),
};

export const viewQuery = z.strictObject({
  view: z
    .enum(['api', 'engine'])
    .default('api')
    .describe('engine: every event of the turn as {type, data}, with reasoning, notes and tool calls unclipped.'),
});

/** How a stream shows a turn's events. */
export function turnFrames(view: 'api' | 'engine', tokens = true): (event: TurnEvent) => Frame | null {
  return (event) => {
    if (event.type === 'assistant_chunk' && !tokens) return null;
    return view === 'engine' ? { event: event.type, data: event } : apiFrame(event);
  };
}

function apiFrame({ type, data }: TurnEvent): Frame | null {
  switch (type) {
    case 'opened':
      return { event: 'session', data: { session_id: data.conversation } };
    case 'assistant_chunk':
      return { event: 'token', data: { text: data } };
    case 'tool_result':
      return { event: 'tool', data: toolSummary(data) };
    case 'edit':
    case 'verified':
      return { event: type, data };
    case 'settled':
      if (data.error === null) return { event: 'done', data: data.receipt };
      return { event: 'error', data: { message: data.error, receipt: data.receipt } };
    default:
      return null;
  }
}

export function toolSummary([call, outcome]: [ToolCall | null, ToolOutcome]): z.output<typeof TURN_EVENTS.tool> {
  const given = Object.entries(call?.arguments ?? {}).map(([name, value]) => [name, clipValue(value)]);
  return {
    name: call?.name ?? '',
    arguments: Object.fromEntries(given),
    ok: outcome.success,
    observation: clip(outcome.output || (outcome.error ?? ''), OBSERVATION_CHARS),
  };
}

function clipValue(value: unknown): unknown {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
  return text.length > ARGUMENT_CHARS ? clip(text, ARGUMENT_CHARS) : value;
}

/** Half of a surrogate pair would break a client that encodes the text again. */
function clip(text: string, chars: number): string {
  return text.length > chars ? `${text.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
