import * as z from 'zod';
import type { LaneEvent } from '../../events/lane-event.ts';
import { CHECK_STATES } from '../../verdict/check.ts';
import { evidenceSchema } from '../../verdict/evidence.ts';
import { probeSetSchema } from '../../verdict/probes/probe.ts';
import { baseSchema, objectIdSchema } from '../../workspace/base.ts';
import { definitionSchema, laneIdSchema, laneSettingsSchema, raceSettingsSchema } from './definition.ts';
import { laneEventSchema } from './lane-event-schema.ts';
import { EXAMINER } from './new-definition.ts';

/** The version of a race's journal. It rises when an earlier Chimera could not read one whole. */
export const JOURNAL_FORMAT = 1;

const text = z.string();
const laneOrExaminer = laneIdSchema.or(z.literal(EXAMINER));
const checkState = z.enum(CHECK_STATES);

export const phaseSchema = z.enum(['idle', 'preparing', 'running', 'checking', 'examining']);

export const answerSchema = z.enum(['right', 'wrong']);

export const opinionSchema = z.object({
  model: text,
  prefers: text.nullable(),
  reasoning: text,
  costUsd: z.number().nullable(),
});

/** A merge into the user's files has a token, and a commit has a branch. */
export const landingSchema = z.object({
  lane: text,
  token: text.nullable(),
  branch: text.nullable(),
  /** The lane's result that was landed, and how many files that changed. The first release recorded neither. */
  result: objectIdSchema.optional(),
  fileCount: z.number().optional(),
  /** The commit, and the tree of all that the branch then had of the race. */
  committed: z.object({ commit: objectIdSchema, tree: objectIdSchema }).optional(),
  /** Files in which the commit also holds work that the user had not committed. */
  withUncommitted: z.array(text).optional(),
  pushed: z.boolean().optional(),
  pullRequest: z.url({ protocol: /^https?$/ }).optional(),
});

/** `side` says whether the line is counted in the lane's result, or in what the lane started from. */
const commentSchema = z.object({
  id: text,
  lane: laneIdSchema,
  path: text,
  line: z.int().positive(),
  side: z.enum(['new', 'old']),
  code: text,
  text,
});

export const fileChangeSchema = z.object({
  path: text,
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldPath: text.optional(),
  added: z.number(),
  removed: z.number(),
  binary: z.boolean(),
});

/** A changed file with its patch, as a reader is shown it. */
export const changeWithPatchSchema = fileChangeSchema.extend({ patch: text });

function event<Type extends string, Data extends z.ZodType>(
  type: Type,
  data: Data,
): z.ZodObject<{ type: z.ZodLiteral<Type>; data: Data }> {
  return z.object({ type: z.literal(type), data });
}

/** What happens to the race as a whole. */
const wholeRaceEventSchema = z.discriminatedUnion('type', [
  event('created', definitionSchema.extend({ format: z.number() })),
  event('configured', raceSettingsSchema.partial()),
  event('lane_configured', laneSettingsSchema.partial().extend({ id: laneOrExaminer })),
  /** The snapshot that the lanes start from. */
  event('base', baseSchema),
  /** What to tell the user at launch: each lane's endpoint and key variable, and the check. */
  event('launch', z.array(text)),
  /** A lane of a race with no base has only its stored patch, which changes these files. */
  event('patch_stored', z.object({ id: laneIdSchema, files: z.array(text) })),
  event('task', text),
  event('phase', phaseSchema),
  /** The running lanes were suspended for this many milliseconds, which count as no time. */
  event('paused', z.number().nonnegative()),
  /** A warning stays in the report; a notice does not. */
  event('notice', text),
  event('warning', text),
  event('check_progress', z.object({ done: z.number(), total: z.number(), doing: text })),
  /** One run of the check, a gate or a probe. It ends also when it is stopped. */
  event('check_started', z.object({ doing: text })),
  event('check_ended', z.object({ doing: text, seconds: z.number() })),
  /** For the rest of this round. */
  event('checks_skipped', z.null()),
  /** While others still worked, this result passed evidence that no lane wrote. */
  event('lane_proven', z.object({ id: laneIdSchema, result: objectIdSchema, by: z.enum(['hidden_tests', 'tests']) })),
  /** One lane's own check has ended, which is before the verdict. */
  event('lane_checked', z.object({ id: laneIdSchema, result: objectIdSchema, state: checkState })),
  /** `results` are the lanes' results that were tested, in the lanes' order. */
  event('evidence', z.object({ evidence: evidenceSchema, results: z.array(objectIdSchema) })),
  event('answer', z.object({ id: text, answer: answerSchema.nullable() })),
  event('opinion', opinionSchema),
  /** Who takes the examiner's next turn. */
  event('examiner', laneSettingsSchema.pick({ spec: true, custom: true, posture: true })),
  /** Probes that the race keeps from now on. */
  event('probes', probeSetSchema),
  /** What a conversation's turn changed, and the check that is about to run on it. */
  event(
    'turn_changes',
    z.object({
      changes: z.array(changeWithPatchSchema),
      check: z.object({ command: text, source: text }).nullable(),
    }),
  ),
  event('turn_checked', z.object({ state: checkState, output: text.optional() })),
  event('commented', commentSchema),
  /** By id. They were sent, or taken back. */
  event('comments_removed', z.array(text)),
  /** For a commit it comes again when that is pushed, and when it has a pull request. */
  event('landed', landingSchema),
  /** A landing or an in-place turn was taken back, or brought back after that. */
  event('undone', z.object({ token: text })),
  event('redone', z.object({ token: text })),
]);

const numbering = z.object({
  /** Counts the race's events from 1, with no gap. */
  seq: z.int().positive(),
  timestamp: z.number(),
  lane: laneOrExaminer.nullable(),
  /** The variables whose values were masked in it, in order. */
  masked: z.array(text).optional(),
});

export type WholeRaceEvent = z.infer<typeof wholeRaceEventSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type LandingRecord = z.infer<typeof landingSchema>;
export type LineComment = z.infer<typeof commentSchema>;
export type ChangeWithPatch = z.infer<typeof changeWithPatchSchema>;

/** An event before it has its place in the journal. */
export type UnnumberedEvent = (LaneEvent & { lane: string }) | (WholeRaceEvent & { lane: null; timestamp: number });

/** One line of a race's journal. */
export type RaceEvent = UnnumberedEvent & { seq: number; masked?: string[] };

export function wholeRaceEvent(body: WholeRaceEvent, timestamp = Date.now()): UnnumberedEvent {
  return { lane: null, timestamp, ...body };
}

/** Null for a line that is no event, such as one that a kill cut short. */
export function parseRaceEvent(line: string): RaceEvent | null {
  try {
    const value: unknown = JSON.parse(line);
    const head = numbering.parse(value);
    return Object.assign(head, (head.lane ? laneEventSchema : wholeRaceEventSchema).parse(value)) as RaceEvent;
  } catch {
    return null;
  }
}
