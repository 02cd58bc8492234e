import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { oneLine } from '../../../events/plain-text.ts';
import type { Route } from '../../../profiles/models/route.ts';
import { endpointOf } from './endpoint.ts';
import type { RequestOptions } from './request-options.ts';

const MAX_SHOWN = 12;
const WAIT_MS = 5000;

const LISTS: Record<RequestOptions['api'], string> = {
  anthropic: 'models?limit=1000',
  responses: 'models',
  chat: 'models',
  google: 'models?pageSize=1000',
  ollama: 'api/tags',
};

const listSchema = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
]);

/** A hint that names the endpoint's models, the nearest to this route's first. None if it does not list any. */
export async function offeredModels(route: Route, options: RequestOptions, signal: AbortSignal): Promise<string[]> {
  const { baseURL, fetch } = endpointOf(route, options);
  const init = { headers: headersFor(route), signal: AbortSignal.any([signal, AbortSignal.timeout(WAIT_MS)]) };
  const names = await fetch(`${baseURL}/${LISTS[options.api]}`, init)
    .then(async (response) => listSchema.parse(await response.json()))
    .catch(() => []);
  if (names.length === 0) return [];
  const nearest = names.toSorted((a, b) => distance(a, route.modelId) - distance(b, route.modelId));
  const more = names.length > MAX_SHOWN ? `, and ${names.length - MAX_SHOWN} more` : '';
  return [`it offers: ${oneLine(nearest.slice(0, MAX_SHOWN).join(', '), 600)}${more}`];
}

function headersFor({ protocol, key, bearer }: Route): Record<string, string> {
  const [name, prefix] = bearer
    ? ['authorization', 'Bearer ']
    : [protocol === 'google' ? 'x-goog-api-key' : 'x-api-key', ''];
  return {
    ...(key && { [name]: prefix + key }),
    ...(protocol === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
  };
}
