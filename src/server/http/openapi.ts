import * as z from 'zod';
import type { Contract } from './route.ts';

const FAILURE = json({ $ref: '#/components/schemas/Failure' });

const LAST_EVENT_ID = {
  name: 'Last-Event-ID',
  in: 'header',
  description: 'Go on after the event with this id.',
  schema: { type: 'integer', minimum: 0 },
};

export function openApiDocument(contracts: Contract[], version: string): Record<string, unknown> {
  const paths: Record<string, object> = {};
  for (const contract of contracts) {
    paths[contract.path] = { ...paths[contract.path], [contract.method]: operation(contract) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Chimera', version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Failure: jsonSchema(z.object({ detail: z.string(), refusal: z.looseObject({ code: z.string() }).optional() })),
      },
    },
  };
}

function operation(contract: Contract): object {
  const { operationId, summary, method, open, params, query, body, events } = contract;
  const errors = {
    ...(open ? {} : { 401: 'The token is missing or wrong.' }),
    403: 'The Host or the Origin is foreign.',
    ...(body && { 413: 'The body is too large.' }),
    422: 'A field is wrong. The detail names it.',
    ...contract.errors,
  };
  return {
    operationId,
    summary,
    ...(open && { security: [] }),
    parameters: [
      ...parameters(params, 'path'),
      ...parameters(query, 'query'),
      ...(events && method === 'get' ? [LAST_EVENT_ID] : []),
    ],
    ...(body && { requestBody: { required: !body.safeParse({}).success, content: json(jsonSchema(body)) } }),
    responses: {
      200: success(contract),
      ...mapValues(errors, (description) => ({ description, content: FAILURE })),
    },
  };
}

function success({ reply, events }: Contract): object {
  if (!events) return { description: 'The reply.', content: json(reply ? jsonSchema(reply) : {}) };
  return {
    description: 'Server-sent events. `x-events` gives the JSON data of each by its name.',
    content: { 'text/event-stream': { schema: { type: 'string' }, 'x-events': mapValues(events, jsonSchema) } },
  };
}

function parameters(fields: z.ZodObject | undefined, place: 'path' | 'query'): object[] {
  if (!fields) return [];
  const { properties = {}, required = [] } = jsonSchema(fields);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function json(schema: object): object {
  return { 'application/json': { schema } };
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
