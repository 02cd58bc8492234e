import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { UsageError } from '../events/errors.ts';
import type { Config } from '../profiles/config/config.ts';
import { ServerContext } from './context.ts';
import { createApp } from './http/app.ts';
import { ALL_ROUTES } from './routes.ts';

const LOOPBACK = '127.0.0.1';
/** How long readers get to take the last events of the turns that a shutdown cancelled. */
const LAST_EVENTS_MS = 250;

export interface ServerOptions {
  /** 0 picks a free one. */
  port: number;
  token: string;
  config: Config;
  startFolder: string;
  /** Where the build put the Code screen. */
  pageFolder: string;
}

export interface RunningServer {
  url: string;
  /** Cancels what is running, saves it, and ends every child. */
  close(): Promise<void>;
}

export async function startServer({
  port,
  token,
  config,
  startFolder,
  pageFolder,
}: ServerOptions): Promise<RunningServer> {
  const engine = new ServerContext(config, startFolder);
  const app = createApp(ALL_ROUTES, engine, token, pageFolder);
  // The adapter's own Request and Response would otherwise replace the globals that the model clients use.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : error.message;
    throw new UsageError(`cannot listen on port ${port}: ${cause}`, ['give another with --port N; 0 picks a free one']);
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.address}:${bound.port}`,
    async close() {
      const closed = once(server.close(), 'close');
      await engine.close();
      await Promise.race([closed, setTimeout(LAST_EVENTS_MS, null, { ref: false })]);
      server.closeAllConnections();
    },
  };
}
