import * as z from 'zod';
import type { TurnEvent } from '../../lanes/conversation/turn-event.ts';
import type { Undone } from '../../workspace/undo.ts';
import type { Engine } from '../engine.ts';
import { fail } from '../http/failure.ts';
import { type Route, route } from '../http/route.ts';
import { eventStream } from '../streams/event-stream.ts';
import { Feed } from '../streams/feed.ts';
import { chooseWorker } from './choose-worker.ts';
import { ok, sessionParams } from './session-replies.ts';
import { turnBody } from './turn-body.ts';
import { TURN_EVENTS, turnFrames, viewQuery } from './turn-frames.ts';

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

function takeBackReply(undone: Undone | null): z.infer<typeof TAKE_BACK.reply> {
  if (!undone) return { ok: false, restored: 0 };
  const { files, leftAlone, shared, spent, notes } = undone;
  return {
    ok: spent || files.length > 0,
    restored: files.length,
    left_new_files: leftAlone.length + shared.length > 0,
    ...(!spent && { spent }),
    ...(notes.length > 0 && { notes }),
  };
}

export function turnRoutes({ conversations, turnFeeds, mask }: Engine): Route[] {
  return [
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
      async ({ body, query }) => {
        const { message, session_id: conversation = null, workspace } = body;
        const request = { message, conversation, workspace: workspace || null, choice: chooseWorker(body) };
        const feed = new Feed<TurnEvent>(mask);
        try {
          await conversations.start(request, (event) => {
            feed.push(event);
            if (event.type === 'opened') turnFeeds.set(event.data.conversation, feed);
            if (event.type === 'settled') feed.end();
          });
        } catch (error) {
          feed.discard();
          throw error;
        }
        return eventStream(feed.follow(), turnFrames(query.view, body.stream && !body.fuse));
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
        errors: { 404: 'The server holds no events of this conversation.' },
      },
      async ({ params, query, lastEventId }) => {
        const feed = turnFeeds.get(params.id) ?? fail(404, `no recent turn; read /api/code/sessions/${params.id}`);
        return eventStream(feed.follow(lastEventId), turnFrames(query.view));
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
      async ({ params }) => ({ ok: conversations.cancel(params.id) }),
    ),
    route(
      {
        method: 'post',
        path: '/api/code/revert/{token}',
        operationId: 'revert',
        summary: 'Takes back a turn or a landing. `ok` is false for a used or unknown token, and when nothing changed.',
        ...TAKE_BACK,
      },
      async ({ params }) => takeBackReply(await conversations.revert(params.token)),
    ),
    route(
      {
        method: 'post',
        path: '/api/code/redo/{token}',
        operationId: 'redo',
        summary: 'Restores what the revert of this token replaced. The token can then be reverted again.',
        ...TAKE_BACK,
      },
      async ({ params }) => takeBackReply(await conversations.revert(params.token, 'redo')),
    ),
  ];
}
