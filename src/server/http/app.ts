import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import type { ServerContext } from '../context.ts';
import { fail, failureResponse } from './failure.ts';
import { noStore, ownOriginOnly, requireToken, strictHeaders } from './guards.ts';
import type { Route } from './route.ts';

/** The API behind its guards, and the page. The page holds no data, so it needs no token. */
export function createApp(routes: Route[], engine: ServerContext, token: string, pageFolder: string): Hono {
  const app = new Hono();
  const add = ({ contract, respond }: Route): void => {
    app.on(contract.method, contract.path.replace(/\{(\w+)\}/g, ':$1'), (context) => respond(context, engine));
  };

  app.use(strictHeaders, noStore, ownOriginOnly);
  routes.filter(({ contract }) => contract.open).forEach(add);
  app.use('/api/*', requireToken(token));
  routes.filter(({ contract }) => !contract.open).forEach(add);
  app.get('*', serveStatic({ root: pageFolder }));
  app.all('*', ({ req }) => fail(404, `no route ${req.method} ${req.path}; /api/openapi.json lists them`));
  return app.onError(failureResponse);
}
