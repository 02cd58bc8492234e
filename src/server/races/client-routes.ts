import * as z from 'zod';
import type { RaceClient } from '../../lanes/race/client.ts';
import { raceCommandSchema } from '../../lanes/race/command.ts';
import type { Engine } from '../engine.ts';
import { type Route, route } from '../http/route.ts';
import { eventStream } from '../streams/event-stream.ts';

const journalEvent = z.looseObject({ seq: z.int(), lane: z.string().nullable(), type: z.string(), data: z.unknown() });

interface Kind {
  /** Below /api, and in an operation's id. */
  path: string;
  name: string;
  params: z.ZodObject<{ id: z.ZodString }>;
  open(id: string): Promise<RaceClient>;
}

/** The whole of `RaceClient` over HTTP, the same for a race and for a conversation. */
export function clientRoutes({ closing }: Engine, { path, name, params, open }: Kind): Route[] {
  const unknown = { 404: `There is no such ${name.toLowerCase()}.` };
  return [
    route(
      {
        method: 'get',
        path: `/api/${path}/{id}/journal`,
        operationId: `follow${name}Journal`,
        summary: 'Every event, from the first or after Last-Event-ID, whoever runs it. The stream stays open.',
        params,
        events: { event: journalEvent, current: z.object({ seq: z.int() }) },
        errors: unknown,
      },
      async ({ params: { id }, lastEventId = 0 }) => {
        const race = await open(id);
        return eventStream(closing, async function* (signal) {
          let isCurrent = false;
          for await (const events of race.subscribe(lastEventId, signal)) {
            yield events.map((data) => ({ event: 'event', data, id: data.seq }));
            if (isCurrent || events.length > 0) continue;
            isCurrent = true;
            yield [{ event: 'current', data: { seq: race.state.seq } }];
          }
        });
      },
    ),
    route(
      {
        method: 'post',
        path: `/api/${path}/{id}/commands`,
        operationId: `command${name}`,
        summary: 'Carries out any command, whoever runs it. A turn or a check then goes on by itself.',
        params,
        body: raceCommandSchema,
        reply: z.object({ reply: z.unknown(), seq: z.int().describe('The latest event, once the command was taken.') }),
        errors: { ...unknown, 400: 'The command cannot be used.', 409: 'It was refused. `refusal` says why, as data.' },
      },
      async ({ params: { id }, body }) => {
        const race = await open(id);
        return { reply: await race.send(body), seq: race.state.seq };
      },
    ),
  ];
}

/** False if nothing was running. */
export async function cancelIfBusy(race: RaceClient | null): Promise<boolean> {
  return race?.isBusy ? (await race.send({ type: 'cancel' })).wasBusy : false;
}
