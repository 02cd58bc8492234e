import type { Context } from 'hono';
import * as z from 'zod';
import type { ServerContext } from '../context.ts';
import { jsonBody } from './body.ts';
import { validate } from './validate.ts';

const NOTHING = z.strictObject({});

const resumption = z.object({
  'Last-Event-ID': z
    .string()
    .regex(/^\d{1,15}$/, 'expected the id of an event')
    .transform(Number)
    .optional(),
});

/** What a route takes and gives. It validates requests, makes the OpenAPI document and types the page's client. */
export interface Contract {
  method: 'get' | 'post' | 'delete';
  /** With parameters in braces, as OpenAPI writes them. */
  path: string;
  operationId: string;
  summary: string;
  /** Answers without the token. */
  open?: true;
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A route answers with JSON or with a stream of these events. */
  reply?: z.ZodType;
  events?: Record<string, z.ZodType>;
  /** What its own errors mean, by status. */
  errors?: Record<number, string>;
}

export interface Route<Own extends Contract = Contract> {
  contract: Own;
  respond(context: Context, engine: ServerContext): Promise<Response>;
}

interface ValidRequest<Own extends Contract> {
  params: z.output<Own['params']>;
  query: z.output<Own['query']>;
  body: z.output<Own['body']>;
  lastEventId: number | undefined;
}

export function route<const Own extends Contract>(
  contract: Own,
  handle: (request: ValidRequest<Own>, engine: ServerContext) => Promise<NoInfer<z.output<Own['reply']>> | Response>,
): Route<Own> {
  return {
    contract,
    async respond(context, engine) {
      const { req } = context;
      const request = {
        params: validate(contract.params ?? NOTHING, req.param()),
        query: validate(contract.query ?? NOTHING, req.query()),
        body: validate(contract.body ?? NOTHING, await jsonBody(req.raw)),
        lastEventId: validate(resumption, { 'Last-Event-ID': req.header('Last-Event-ID') || undefined })[
          'Last-Event-ID'
        ],
      };
      const reply = await handle(request as ValidRequest<Own>, engine);
      return reply instanceof Response ? reply : context.json<object>(reply as object);
    },
  };
}
