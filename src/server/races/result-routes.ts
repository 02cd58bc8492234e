import * as z from 'zod';
import { fileChangeSchema } from '../../cohort/state/race-event.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { readablePatch } from '../../lanes/results/patched-files.ts';
import { FILE_ROLES, fileRole } from '../../report/race/file-role.ts';
import { route } from '../http/route.ts';
import { raceParams, raceReply, UNKNOWN_RACE } from './replies.ts';

const text = z.string();
const laneParams = raceParams.extend({ lane: text.describe('Its letter or its label.') });
const against = z.strictObject({ against: text.optional().describe('Another lane. By default the base.') });

const landBody = z.strictObject({
  lane: text.nullish().describe('By default the winner.'),
  only: z.array(text).nullish().describe('Only these files or folders.'),
  except: z.array(text).nullish().describe('All but these files or folders.'),
  message: text.nullish().describe('The commit’s, with `branch`.'),
  branch: text.nullish().describe('Commit to this new branch, and leave the files alone.'),
  result: text.nullish().describe('The lane’s result as it was shown. If it is another now, nothing lands.'),
});
const landReply = z.object({
  lane: text,
  files: z.array(text),
  branch: text.nullable(),
  token: text.nullable().describe('For POST code/revert.'),
});

function reportOf(race: RaceClient): z.output<typeof raceReply> {
  return { ...race.masker.data(race.report()), running: race.isBusy };
}

export const resultRoutes = [
  route(
    {
      method: 'get',
      path: '/api/races/{id}',
      operationId: 'readRace',
      summary: 'A race’s scoreboard, verdict, matrix and disputed tests.',
      params: raceParams,
      reply: raceReply,
      errors: UNKNOWN_RACE,
    },
    async ({ params }, { race: known }) => reportOf(await known(params.id)),
  ),
  route(
    {
      method: 'get',
      path: '/api/races/{id}/lanes/{lane}/changes',
      operationId: 'listChanges',
      summary: 'The files that a lane changed.',
      params: laneParams,
      query: against,
      reply: z.array(fileChangeSchema.extend({ role: z.enum(FILE_ROLES).describe('A guess from its name.') })),
      errors: UNKNOWN_RACE,
    },
    async ({ params, query }, { race: known }) => {
      const { diffs, state } = await known(params.id);
      const changes = await diffs.changes(params.lane, query.against);
      return changes.map((change) => ({ ...change, role: fileRole(change, state.subdir) }));
    },
  ),
  route(
    {
      method: 'get',
      path: '/api/races/{id}/lanes/{lane}/patch',
      operationId: 'readPatch',
      summary: 'One file’s patch, for reading. `chimera diff` gives one that applies.',
      params: laneParams,
      query: against.extend({ path: text.min(1), old_path: text.min(1).optional() }),
      reply: z.object({ patch: text }),
      errors: UNKNOWN_RACE,
    },
    async ({ params, query: { against, path, old_path = path } }, { race: known }) => {
      const { diffs, masker } = await known(params.id);
      return { patch: masker.text(await readablePatch(diffs.stream(params.lane, against, [path, old_path]))) };
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/races/{id}/disputes/{dispute}',
      operationId: 'answerDispute',
      summary: 'Says whether a disputed test is right, and gives the report that follows.',
      params: raceParams.extend({ dispute: text }),
      body: z.strictObject({
        answer: z.enum(['right', 'wrong']),
        results: z.record(text, text).optional().describe('By lane, the results that were shown.'),
      }),
      reply: raceReply,
      errors: UNKNOWN_RACE,
    },
    async ({ params, body }, { race: known }) => {
      const race = await known(params.id);
      await race.send({ type: 'answer', dispute: params.dispute, ...body });
      return reportOf(race);
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/races/{id}/land',
      operationId: 'land',
      summary: 'Merges a lane into the user’s files, all or nothing.',
      params: raceParams,
      body: landBody,
      reply: landReply,
      errors: {
        ...UNKNOWN_RACE,
        409: 'There is no winner, the lane has moved on, or the files conflict. Nothing was changed.',
      },
    },
    async ({ params, body }, { race: known }) => {
      const given = Object.entries(body).filter(([, value]) => value !== null);
      return (await known(params.id)).send({ type: 'land', ...Object.fromEntries(given) });
    },
  ),
];
