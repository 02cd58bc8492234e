import * as z from 'zod';
import { budgetSchema, settingsSchema } from '../../cohort/state/definition.ts';
import { answerSchema } from '../../cohort/state/race-event.ts';
import type { Env } from '../../process/environment.ts';
import type { TriedGroup } from '../../verdict/probes/observation.ts';
import type { Landing } from '../../workspace/land.ts';
import type { PullRequest } from '../../workspace/landing/gh.ts';
import type { Undone } from '../../workspace/undo.ts';
import { workerChoiceSchema } from '../lane/worker-choice.ts';
import { attachedFileSchema } from './attachments.ts';

export const attachmentsSchema = z.array(attachedFileSchema).describe('Files for the lanes. They see an image as one.');

const text = z.string();
const lane = text.describe('Its letter or its label.');

function command<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  description: string,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  return z.strictObject({ type: z.literal(type), ...shape }).describe(description);
}

const shownResult = text.optional().describe('The lane’s result as it was shown. Refuses if it is another now.');

const takeBack = {
  token: text.optional().describe('By default the last in the project.'),
  force: z.boolean().optional().describe('Replaces the files in which later edits conflict. Those are saved.'),
};

/** These change the race, so its one owner carries them out. */
export const ownerCommandSchema = z.discriminatedUnion('type', [
  command('send', 'Starts a turn in idle lanes, and steers running ones.', {
    text,
    attachments: attachmentsSchema.optional(),
    lanes: z.array(lane).optional().describe('By default all.'),
    as: z.enum(['steer', 'follow_up']).optional().describe('A follow-up waits until the model has finished.'),
    ifIdle: z.boolean().optional().describe('Refuses unless the race is idle.'),
    ifNotLanded: z.boolean().optional().describe('Once a lane has been landed, refuses unless `lanes` is given.'),
    worker: workerChoiceSchema.optional().describe('Who takes this turn of a conversation.'),
  }),
  command('retry', 'Sends each failing lane what failed it.', {}),
  command('recheck', 'Checks the lanes’ files as they are now, edits by hand included.', {
    settings: settingsSchema.optional(),
  }),
  command('examine', 'Has an examiner write probes, and runs them on every candidate.', {
    examiner: text.optional().describe('A lane spec. By default the race’s examiner, or else its first agent.'),
  }),
  command('judge', 'Adds a model’s opinion of the diffs. It runs no check whose result is known.', { model: text }),
  command('try', 'Runs a command on the base and on every lane, and groups them by what it printed.', {
    command: text.describe('A line for the shell.'),
  }),
  command('cancel_try', 'Stops the commands that are being tried, and nothing else.', {}),
  command('keep_probe', 'Keeps a command as a probe, which passes with exit status 0 and fails with 1.', {
    command: text.describe('A line for the shell.'),
    name: text.optional(),
  }),
  command('adopt_probes', 'Asks a lane to write the deciding probes as tests in the project’s own style.', {
    lane: lane.optional().describe('By default the winner.'),
  }),
  command('fork', 'Puts every lane on this lane’s result.', { lane }),
  command('cancel', 'Stops these lanes’ turns. With none named, it stops all turns and the checks.', {
    lanes: z.array(lane).optional(),
  }),
  command('stop_others', 'Cancels the lanes that still work, once another is proven. They keep their work.', {}),
  command('skip_checks', 'Ends this round’s checks and starts no more. The lanes go on, and are not verified.', {}),
  command('stop', 'Cancels the race and keeps its work. It answers once no agent and no check of the race runs.', {}),
  command('clear', 'Makes a lane forget its conversation. Its files stay.', { lane }),
  command('set_budget', 'Replaces one lane’s budget, or that of all lanes together.', {
    budget: budgetSchema,
    lane: lane.optional(),
  }),
  command('configure', 'Changes the settings and limits that are given, and keeps the others.', {
    settings: settingsSchema.optional(),
    budget: budgetSchema.optional(),
    laneBudget: budgetSchema.optional(),
    routing: z.enum(['broadcast', 'targeted']).optional(),
  }),
  command('answer', 'Says whether a disputed test or a probe is right, or chooses a behaviour.', {
    dispute: text.describe('Its id or its name, or the id of an option of the verdict’s choice.'),
    answer: answerSchema.nullable().describe('Null takes the answer back.'),
    results: z
      .record(text, text)
      .optional()
      .describe('By lane, the results that were shown. Refuses if one is another.'),
  }),
  command('comment', 'Keeps a comment on a line, until the comments are sent.', {
    lane,
    path: text.describe('From the top of the project.'),
    line: z.int().positive(),
    side: z.enum(['new', 'old']).optional().describe('`old` is for a line that the lane removed.'),
    text,
    result: shownResult,
  }),
  command('remove_comment', 'Takes back a comment that has not been sent.', { id: text }),
  command('send_comments', 'Sends each lane the comments on its own result.', {}),
  command('resolve', 'Brings a lane up to the user’s files, gives it any conflict as a turn, and checks again.', {
    lane,
  }),
  command('open_folder', 'Gives a lane’s folder to try or edit. It then outlasts the race.', { lane }),
  command('preflight', 'Refuses if a lane or the check could not start.', {}),
  command('relocate', 'Ties the race to its project, which has moved or is on another machine.', {
    workdir: text.optional().describe('The project.'),
    near: text.describe('Where else to look for it.'),
  }),
  command('refresh', 'Records edits by hand, landings and undos that the race has not seen yet.', {}),
]);

/** These change the user's project. The sender carries them out, so they work whatever the race's owner is doing. */
const projectCommandSchema = z.discriminatedUnion('type', [
  command('land', 'Merges a lane into the user’s files, all or nothing.', {
    lane: lane.optional().describe('By default the winner.'),
    only: z.array(text).optional().describe('Only these files or folders.'),
    except: z.array(text).optional().describe('All but these files or folders.'),
    branch: text.optional().describe('Commit to this new branch, and leave the files alone.'),
    message: text.optional().describe('The commit’s. By default the race’s title and the lane’s summary.'),
    pullRequest: z
      .strictObject({ draft: z.boolean().optional() })
      .optional()
      .describe('Commit, push, and open a pull request or update the race’s open one.'),
    includeUncommitted: z
      .boolean()
      .optional()
      .describe('Lets a pull request hold the user’s uncommitted work, where the change cannot be separated from it.'),
    result: shownResult,
    ifFit: z.boolean().optional().describe('Refuses a lane that crashed or failed.'),
    seenDisputes: z
      .array(text)
      .optional()
      .describe('Refuses while the deciding test is unanswered and not among these.'),
  }),
  command('race_again', 'Starts a new race of the same lanes and settings, on the user’s files as they are now.', {
    text,
    attachments: attachmentsSchema.optional(),
  }),
  command('undo', 'Takes back a landing or an in-place turn.', takeBack),
  command('redo', 'Takes back an undo.', takeBack),
]);

export const raceCommandSchema = z.discriminatedUnion('type', [ownerCommandSchema, projectCommandSchema]);

export type OwnerCommand = z.infer<typeof ownerCommandSchema>;
export type RaceCommand = z.infer<typeof raceCommandSchema>;
export type CommandOf<Type extends RaceCommand['type']> = Extract<RaceCommand, { type: Type }>;

export interface LaneFolderReply {
  path: string;
  /** The lane's copy of the folder that the race was started in. */
  workdir: string;
  /** What to add to the environment of a program that runs there. */
  env: Env;
}

export interface Landed extends Landing {
  branch: string | null;
  lane: string;
  /** Files in which the commit also holds work that the user had not committed. */
  withUncommitted: string[];
  pullRequest: PullRequest | null;
  /** The commands that the user's folder needs, from its top, now that a manifest or lock file has changed. */
  install: string[];
}

interface Replies {
  cancel: { wasBusy: boolean };
  stop: { wasBusy: boolean };
  open_folder: LaneFolderReply;
  land: Landed;
  race_again: { id: string };
  try: { groups: TriedGroup[] };
  undo: Undone;
  redo: Undone;
}

/** Most commands answer only through the events that they cause. */
export type ReplyTo<Type extends RaceCommand['type']> = Type extends keyof Replies ? Replies[Type] : null;
