// An OpenAPI document as one fact a line, so that two can be compared however their schemas are spelled.

interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

type Content = Record<string, { schema: Schema; 'x-events'?: Record<string, Schema> }>;

interface Operation {
  operationId: string;
  parameters: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

/** A caller relies on leaving out a request's optional fields, and on getting a reply's required ones. */
function schemaFacts(schema: Schema, path: string, side: 'request' | 'reply'): string[] {
  const { properties = {}, required = [], items, anyOf = [], oneOf = [], allOf = [] } = schema;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  const fields = Object.entries(properties).flatMap(([name, field]) => [
    `${path}.${name}`,
    ...(side === 'request' && !required.includes(name) ? [`${path}.${name} is optional`] : []),
    ...(side === 'reply' && required.includes(name) ? [`${path}.${name} is always there`] : []),
    ...schemaFacts(field, `${path}.${name}`, side),
  ]);
  return [
    ...[schema.type ?? []].flat().map((type) => `${path}: ${type}`),
    ...values.map((value) => `${path} may be ${JSON.stringify(value)}`),
    ...fields,
    ...(items ? schemaFacts(items, `${path}[]`, side) : []),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((each) => schemaFacts(each, path, side)),
  ];
}

function operationFacts({ operationId, parameters, requestBody, responses }: Operation): string[] {
  const replies = Object.entries(responses[200]?.content ?? {}).flatMap(([type, content]) => [
    `gives ${type}`,
    ...schemaFacts(content.schema, 'reply', 'reply'),
    ...Object.entries(content['x-events'] ?? {}).flatMap(([name, data]) => schemaFacts(data, `event ${name}`, 'reply')),
  ]);
  return [
    `operation ${operationId}`,
    ...parameters.flatMap(({ name, in: place, required, schema }) => [
      ...(required ? [] : [`${place} ${name} is optional`]),
      ...schemaFacts(schema, `${place} ${name}`, 'request'),
    ]),
    ...Object.values(requestBody?.content ?? {}).flatMap(({ schema }) => schemaFacts(schema, 'body', 'request')),
    ...replies,
  ];
}

export function routeFacts({ paths }: { paths: Record<string, Record<string, Operation>> }): [string, string[]][] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]): [string, string[]] => [
      `${method.toUpperCase()} ${path}`,
      operationFacts(operation),
    ]),
  );
}
