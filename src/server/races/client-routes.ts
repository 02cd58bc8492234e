import * as z from 'zod';
import type { RaceClient } from '../../lanes/race/client.ts';
import { type RaceCommand, raceCommandSchema } from '../../lanes/race/command.ts';
import { sessionParams } from '../code/session-replies.ts';
import { route } from '../http/route.ts';
import { eventStream } from '../streams/event-stream.ts';
import { raceParams } from './replies.ts';

const UNKNOWN = { 404: 'There is none with this id.' };

const JOURNAL = {
  method: 'get',
  summary: 'Every event, from the first or after Last-Event-ID, whoever runs it. The stream stays open.',
  events: {
    event: z.looseObject({ seq: z.int(), lane: z.string().nullable(), type: z.string(), data: z.unknown() }),
    current: z.object({ seq: z.int() }),
  },
  errors: UNKNOWN,
} as const;

const COMMANDS = {
  method: 'post',
  summary: 'Carries out any command, whoever runs it. A turn or a check then goes on by itself.',
  body: raceCommandSchema,
  reply: z.object({ reply: z.unknown(), seq: z.int().describe('The latest event, once the command was taken.') }),
  errors: { ...UNKNOWN, 400: 'The command cannot be used.', 409: 'It was refused. `refusal` says why, as data.' },
} as const;

/** The whole of `RaceClient` over HTTP, the same for a race and for a conversation. */
export const clientRoutes = [
  route(
    { ...JOURNAL, path: '/api/races/{id}/journal', operationId: 'followRaceJournal', params: raceParams },
    async ({ params, lastEventId }, { race, closing }) => journal(await race(params.id), closing, lastEventId),
  ),
  route(
    { ...COMMANDS, path: '/api/races/{id}/commands', operationId: 'commandRace', params: raceParams },
    async ({ params, body }, { race }) => carryOut(await race(params.id), body),
  ),
  route(
    {
      ...JOURNAL,
      path: '/api/code/sessions/{id}/journal',
      operationId: 'followConversationJournal',
      params: sessionParams,
    },
    async ({ params, lastEventId }, { conversation, closing }) =>
      journal(await conversation(params.id), closing, lastEventId),
  ),
  route(
    {
      ...COMMANDS,
      path: '/api/code/sessions/{id}/commands',
      operationId: 'commandConversation',
      params: sessionParams,
    },
    async ({ params, body }, { conversation }) => carryOut(await conversation(params.id), body),
  ),
];

function journal(race: RaceClient, closing: AbortSignal, after = 0): Response {
  return eventStream(closing, async function* (signal) {
    let isCurrent = false;
    for await (const events of race.subscribe(after, signal)) {
      yield events.map((data) => ({ event: 'event', data, id: data.seq }));
      if (isCurrent || events.length > 0) continue;
      isCurrent = true;
      yield [{ event: 'current', data: { seq: race.state.seq } }];
    }
  });
}

async function carryOut(race: RaceClient, command: RaceCommand): Promise<z.output<typeof COMMANDS.reply>> {
  return { reply: race.masker.data(await race.send(command)), seq: race.state.seq };
}

/** False if nothing was running. */
export async function cancelIfBusy(race: RaceClient | null): Promise<boolean> {
  return race?.isBusy ? (await race.send({ type: 'cancel' })).wasBusy : false;
}
