import * as z from 'zod';
import { listCohorts } from '../../cohort/listing.ts';
import { parseBudget } from '../../profiles/config/budget.ts';
import { ok } from '../code/session-replies.ts';
import { workspaceField } from '../code/turn-body.ts';
import type { Engine } from '../engine.ts';
import { fail } from '../http/failure.ts';
import { type Route, route } from '../http/route.ts';
import { eventStream, type Frame } from '../streams/event-stream.ts';
import { RACE_EVENTS, type RaceStreamEvent, replay } from './race-events.ts';
import { knownRace, raceParams as params, raceRow, UNKNOWN_RACE } from './replies.ts';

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
});

const toFrame = (event: RaceStreamEvent): Frame => ({ event: event.lane === null ? event.type : 'lane', data: event });

export function raceRoutes({ races, conversations, config }: Engine): Route[] {
  return [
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
      async ({ body }) => {
        const options = {
          models: body.models,
          workdir: conversations.workspace(body.workspace ?? null),
          check: body.check ?? undefined,
          checkTimeoutS: body.check_timeout ?? undefined,
          budget: body.budget ? parseBudget(body.budget) : undefined,
          laneBudget: body.lane_budget ? parseBudget(body.lane_budget) : undefined,
          laneCap: body.lane_cap ?? undefined,
          judge: body.judge ?? undefined,
        };
        return { id: await races.start(options, body.task) };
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
      async () => (await listCohorts(config.storageRoot)).map((row) => ({ ...row, running: races.isRunning(row.id) })),
    ),
    route(
      {
        method: 'get',
        path: '/api/races/{id}/events',
        operationId: 'followRace',
        summary: 'A race’s events from its start, or after Last-Event-ID, until `done`.',
        params,
        events: RACE_EVENTS,
        errors: { ...UNKNOWN_RACE, 410: 'The race ended too long ago to resume its stream.' },
      },
      async ({ params: { id }, lastEventId }) => {
        const feed = races.feeds.get(knownRace(config, id));
        if (feed && (!feed.ended || lastEventId)) return eventStream(feed.follow(lastEventId), toFrame);
        if (lastEventId) fail(410, 'Last-Event-ID: those events are no longer held; ask again without it');
        return races.withResults(id, (results) => eventStream(replay(results), toFrame));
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
        errors: { ...UNKNOWN_RACE, 409: 'The race is running, here or in a terminal.' },
      },
      async ({ params: { id }, body }) => ({ id: await races.resume(knownRace(config, id), body.task) }),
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
      async ({ params: { id } }) => ({ ok: races.cancel(id) }),
    ),
  ];
}
