import { join } from 'node:path';
import * as z from 'zod';
import { listConversations, summarizeConversation } from '../../cohort/listing.ts';
import { OWN_LOOP } from '../../cohort/race-files.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { copyConversation, openConversation, removeConversation } from '../../lanes/race/conversations.ts';
import { route } from '../http/route.ts';
import { ok, sessionParams as params, sessionReply, sessionRow } from './session-replies.ts';
import { toolSummary } from './turn-frames.ts';
import { exchangesOf } from './turns.ts';

const UNKNOWN = { 404: 'There is no such conversation.' };
const RUNNING = { 409: 'One of its turns is running.' };

/** A conversation in the shape that the first release stored. */
async function rawRecords(conversation: RaceClient): Promise<object> {
  const { title, source, subdir, updatedAt, lanes } = conversation.state;
  const summaries = lanes[0]?.turns ?? [];
  const turns = (await exchangesOf(conversation)).map(({ you, worker, changes, verified, receipt, error }, at) => ({
    ...{ message: you, worker, changes, verified, receipt, error },
    revert_token: verified?.revert_token ?? null,
    reverted_after: summaries[at]?.revised?.undone ? summaries[at].revised.after : null,
  }));
  const [workspace, updated_at] = [join(source, subdir), new Date(updatedAt).toISOString()];
  const history = conversation.messages('A', OWN_LOOP);
  return { format: 1, title, workspace, updated_at, turns, workers: lanes[0]?.workers, history };
}

export const sessionRoutes = [
  route(
    {
      method: 'get',
      path: '/api/code/sessions',
      operationId: 'listSessions',
      summary: 'The conversations, newest first.',
      reply: z.array(sessionRow),
    },
    async (_request, { config }) => listConversations(config),
  ),
  route(
    {
      method: 'get',
      path: '/api/code/sessions/{id}',
      operationId: 'readSession',
      summary: 'A conversation’s turns. An unknown one has none.',
      params,
      reply: sessionReply,
    },
    async ({ params: { id } }, { config }) => {
      const conversation = await openConversation(config, id);
      const exchanges = conversation ? await exchangesOf(conversation) : [];
      return {
        id,
        workspace: conversation?.workdirOf('A') ?? '',
        exchanges: exchanges.map((exchange) => ({ ...exchange, tools: exchange.tools.map(toolSummary) })),
      };
    },
  ),
  route(
    {
      method: 'delete',
      path: '/api/code/sessions/{id}',
      operationId: 'deleteSession',
      summary: 'Deletes a conversation and ends its agent. The workspace stays as it is.',
      params,
      reply: ok,
      errors: RUNNING,
    },
    async ({ params: { id } }, { config }) => ({ ok: await removeConversation(config, id) }),
  ),
  route(
    {
      method: 'post',
      path: '/api/code/sessions/{id}/fork',
      operationId: 'forkSession',
      summary: 'Copies a conversation, in the same workspace.',
      params,
      reply: sessionRow,
      errors: { ...UNKNOWN, ...RUNNING },
    },
    async ({ params: { id } }, { config, conversation: known }) =>
      summarizeConversation(config, await copyConversation(await known(id))),
  ),
  route(
    {
      method: 'get',
      path: '/api/code/sessions/{id}/raw',
      operationId: 'rawSession',
      summary: 'A conversation’s stored records and the own loop’s history, as JSON text.',
      params,
      reply: z.object({ id: z.string(), text: z.string(), bytes: z.int() }),
      errors: UNKNOWN,
    },
    async ({ params: { id } }, { conversation: known }) => {
      const text = JSON.stringify(await rawRecords(await known(id)), null, 2);
      return { id, text, bytes: Buffer.byteLength(text) };
    },
  ),
];
