import { existsSync } from 'node:fs';
import * as z from 'zod';
import { listCohorts } from '../../cohort/listing.ts';
import { cohortDir } from '../../cohort/race-files.ts';
import { isAtWork } from '../../cohort/state/race-state.ts';
import { EFFORTS } from '../../events/effort.ts';
import { attachmentsSchema } from '../../lanes/race/command.ts';
import { createRace } from '../../lanes/race/open-race.ts';
import { parseBudget } from '../../profiles/config/budget.ts';
import { ok } from '../code/session-replies.ts';
import { workspaceField } from '../code/turn-body.ts';
import { route } from '../http/route.ts';
import { eventStream, type Frame, numberedFrames } from '../streams/event-stream.ts';
import { cancelIfBusy } from './client-routes.ts';
import { latestRound, RACE_EVENTS, type RaceStreamEvent } from './race-events.ts';
import { raceParams as params, raceRow, UNKNOWN_RACE } from './replies.ts';

const task = z.string().regex(/\S/, 'is empty');
const started = z.object({ id: z.string() });

const raceBody = z.strictObject({
  task,
  models: z.string().describe('Lane specs, as for --models.'),
  workspace: workspaceField,
  check: z
    .union([z.string(), z.literal(false)])
    .nullish()
    .describe('False for none. By default the project’s own.'),
  check_timeout: z.number().positive().nullish(),
  budget: z.string().nullish().describe('For all lanes together, as for --budget.'),
  lane_budget: z.string().nullish(),
  lane_cap: z.int().positive().nullish(),
  judge: z.string().nullish(),
  stop_when_proven: z.boolean().nullish().describe('As for --stop-when-proven.'),
  effort: z.enum(EFFORTS).nullish(),
  attachments: attachmentsSchema.optional(),
});

const toFrame = (event: RaceStreamEvent): Frame => ({ event: event.lane === null ? event.type : 'lane', data: event });

export const raceRoutes = [
  route(
    {
      method: 'post',
      path: '/api/races',
      operationId: 'startRace',
      summary: 'Starts a race, and answers once its lanes have started.',
      body: raceBody,
      reply: started,
      errors: { 400: 'A lane or the workspace cannot be used. Nothing was started.' },
    },
    async ({ body }, engine) => {
      const options = {
        models: body.models,
        workdir: engine.workspace(body.workspace),
        check: body.check ?? undefined,
        checkTimeoutS: body.check_timeout ?? undefined,
        budget: body.budget ? parseBudget(body.budget) : undefined,
        laneBudget: body.lane_budget ? parseBudget(body.lane_budget) : undefined,
        laneCap: body.lane_cap ?? undefined,
        judge: body.judge ?? undefined,
        stopWhenProven: body.stop_when_proven ?? undefined,
        effort: body.effort ?? undefined,
      };
      const race = await createRace(options);
      await race.send({ type: 'send', text: body.task, attachments: body.attachments }).finally(() => race.leave());
      return { id: race.state.id };
    },
  ),
  route(
    {
      method: 'get',
      path: '/api/races',
      operationId: 'listRaces',
      summary: 'Every stored race, newest first, those of the terminal too.',
      reply: z.array(raceRow),
    },
    async (_request, { config }) =>
      (await listCohorts(config.storageRoot)).map((row) => ({ ...row, running: isAtWork(row.state) })),
  ),
  route(
    {
      method: 'get',
      path: '/api/races/{id}/events',
      operationId: 'followRace',
      summary: 'A race’s latest round, from its start or after Last-Event-ID, until `done`.',
      params,
      events: RACE_EVENTS,
      errors: UNKNOWN_RACE,
    },
    async ({ params: { id }, lastEventId }, { closing, race: known }) => {
      const race = await known(id);
      return eventStream(closing, (signal) => numberedFrames(latestRound(race, signal), toFrame, lastEventId));
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/races/{id}/turns',
      operationId: 'continueRace',
      summary: 'Gives every lane of a finished race another turn.',
      params,
      body: z.strictObject({ task }),
      reply: started,
      errors: { ...UNKNOWN_RACE, 409: 'The race is running, or its budget is spent.' },
    },
    async ({ params: { id }, body }, { race: known }) => {
      await (await known(id)).send({ type: 'send', text: body.task, ifIdle: true });
      return { id };
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/races/{id}/cancel',
      operationId: 'cancelRace',
      summary: 'Stops the running lanes, or the checks. `ok` is false if nothing was running.',
      params,
      reply: ok,
    },
    async ({ params: { id } }, { config, race: known }) => ({
      ok: existsSync(cohortDir(config.storageRoot, id)) && (await cancelIfBusy(await known(id))),
    }),
  ),
];
