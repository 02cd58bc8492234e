import * as z from 'zod';
import { openConversation, startTurn } from '../../lanes/race/conversations.ts';
import { takeBack } from '../../lanes/results/take-back.ts';
import { Project } from '../../workspace/project.ts';
import { projectOfToken, tookEffect } from '../../workspace/undo.ts';
import type { ServerContext } from '../context.ts';
import { route } from '../http/route.ts';
import { cancelIfBusy } from '../races/client-routes.ts';
import { eventStream, numberedFrames } from '../streams/event-stream.ts';
import { chooseWorker } from './choose-worker.ts';
import { ok, sessionParams } from './session-replies.ts';
import { turnBody } from './turn-body.ts';
import { TURN_EVENTS, turnFrames, viewQuery } from './turn-frames.ts';
import { latestTurn } from './turns.ts';

const TAKE_BACK = {
  params: z.object({ token: z.string() }),
  reply: ok.extend({
    restored: z.int(),
    left_new_files: z.boolean().optional(),
    spent: z.literal(false).optional().describe('Only part was found, or nothing. The token can be used again.'),
    notes: z.array(z.string()).optional().describe('What was left as it is, and why.'),
  }),
  errors: { 409: 'The folder is busy, or the same lines were edited since. Nothing was changed.' },
};

async function takeBackToken(
  type: 'undo' | 'redo',
  token: string,
  { config, startFolder }: ServerContext,
): Promise<z.infer<typeof TAKE_BACK.reply>> {
  const here = await Project.open(startFolder, config.storageRoot);
  const project = await projectOfToken(config.storageRoot, token, { stack: type, here });
  if (!project) return { ok: false, restored: 0 };
  const { files, leftAlone, shared, spent, notes } = await takeBack({ type, token }, project, config);
  return {
    ok: tookEffect({ spent, files }),
    restored: files.length,
    left_new_files: leftAlone.length + shared.length > 0,
    ...(!spent && { spent }),
    ...(notes.length > 0 && { notes }),
  };
}

export const turnRoutes = [
  route(
    {
      method: 'post',
      path: '/api/code/turn',
      operationId: 'takeTurn',
      summary: 'Runs one governed turn. It goes on if the client leaves, and ends in one `done` or `error`.',
      query: viewQuery,
      body: turnBody,
      events: TURN_EVENTS,
      errors: { 400: 'The workspace or the worker cannot be used.', 409: 'The folder is busy.' },
    },
    async ({ body, query }, { config, closing, workspace: findWorkspace }) => {
      const place = { id: body.session_id ?? null, workspace: body.workspace ? findWorkspace(body.workspace) : null };
      const attachments = body.attachments?.length ? body.attachments : undefined;
      const command = { type: 'send', text: body.message, attachments, worker: chooseWorker(body) } as const;
      const conversation = await startTurn(config, { ...place, startFolder: findWorkspace() }, command);
      const toFrame = turnFrames(query.view, body.stream && !body.fuse);
      return eventStream(closing, (signal) => numberedFrames(latestTurn(conversation, signal), toFrame));
    },
  ),
  route(
    {
      method: 'get',
      path: '/api/code/sessions/{id}/events',
      operationId: 'followTurn',
      summary: 'Reattaches to the conversation’s running or latest turn, from its start or after Last-Event-ID.',
      params: sessionParams,
      query: viewQuery,
      events: TURN_EVENTS,
      errors: { 404: 'There is no such conversation.' },
    },
    async ({ params, query, lastEventId }, { closing, conversation: known }) => {
      const [conversation, toFrame] = [await known(params.id), turnFrames(query.view)];
      return eventStream(closing, (signal) => numberedFrames(latestTurn(conversation, signal), toFrame, lastEventId));
    },
  ),
  route(
    {
      method: 'post',
      path: '/api/code/sessions/{id}/cancel',
      operationId: 'cancelTurn',
      summary: 'Stops the running turn or its check. `ok` is false if there was none.',
      params: sessionParams,
      reply: ok,
    },
    async ({ params }, { config }) => ({ ok: await cancelIfBusy(await openConversation(config, params.id)) }),
  ),
  route(
    {
      method: 'post',
      path: '/api/code/revert/{token}',
      operationId: 'revert',
      summary: 'Takes back a turn or a landing. `ok` is false for a used or unknown token, and when nothing changed.',
      ...TAKE_BACK,
    },
    async ({ params }, engine) => takeBackToken('undo', params.token, engine),
  ),
  route(
    {
      method: 'post',
      path: '/api/code/redo/{token}',
      operationId: 'redo',
      summary: 'Restores what the revert of this token replaced. The token can then be reverted again.',
      ...TAKE_BACK,
    },
    async ({ params }, engine) => takeBackToken('redo', params.token, engine),
  ),
];
