import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { governanceRoutes } from './code/governance-routes.ts';
import { sessionRoutes } from './code/session-routes.ts';
import { turnRoutes } from './code/turn-routes.ts';
import { openApiDocument } from './http/openapi.ts';
import { type Route, route } from './http/route.ts';
import { machineRoutes } from './machine-routes.ts';
import { clientRoutes } from './races/client-routes.ts';
import { raceRoutes } from './races/race-routes.ts';
import { resultRoutes } from './races/result-routes.ts';

const ROUTES = [
  machineRoutes,
  turnRoutes,
  sessionRoutes,
  governanceRoutes,
  raceRoutes,
  resultRoutes,
  clientRoutes,
].flat();

/** Each route's contract, by its method and path, as in `get /api/races`. */
export type Contracts = {
  [Each in (typeof ROUTES)[number]['contract'] as `${Each['method']} ${Each['path']}`]: Each;
};

export const ALL_ROUTES: Route[] = [
  ...ROUTES,
  route(
    {
      method: 'get',
      path: '/api/openapi.json',
      operationId: 'openApi',
      summary: 'This document.',
      reply: z.looseObject({}),
    },
    async () =>
      openApiDocument(
        ALL_ROUTES.map(({ contract }) => contract),
        manifest.version,
      ),
  ),
];
