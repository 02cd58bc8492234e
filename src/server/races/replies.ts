import * as z from 'zod';
import { COHORT_ID } from '../../cohort/id.ts';

const text = z.string();
const reported = z.number().nullable();

export const raceParams = z.object({ id: text.regex(COHORT_ID, 'expected the whole id of a race') });
export const UNKNOWN_RACE = { 404: 'There is no such race.' };

export const raceRow = z.object({
  id: text,
  title: text.nullable(),
  task: text.nullable(),
  state: text,
  created_at: text,
  source: text,
  verdict: text.nullable(),
  winner: text.nullable(),
  landed: z.array(text),
  lanes: z.array(z.object({ id: text, label: text, reason: text.nullable(), rank: reported })),
  running: z.boolean(),
});

export const raceReply = raceRow
  .extend({
    format: z.literal(1),
    lanes: z.array(
      z.object({
        id: text,
        label: text,
        reason: text.nullable(),
        error: text.nullable(),
        answer: text,
        cost_usd: reported,
        steps: reported,
        result: text.nullable(),
        files: z.array(text),
        check: text,
        flags: z.array(text),
        rank: z.number(),
        why: text,
      }),
    ),
  })
  .describe('The report that `chimera cohorts show --json` prints, and `running`. These are its main fields.');
