// All that a program prints and serves of the stored things, without changing them.
import { type Sent, type Served, serve } from '../kit/server.ts';
import type { World } from './world.ts';

export interface Ids {
  race: string;
  bench: string;
  /** The token of the race's landing. */
  landing: string;
  /** The revert token of each turn of the conversation `shopping`. */
  turns: string[];
}

export interface Shown {
  /** By command line or route. */
  json: Record<string, unknown>;
  text: Record<string, string>;
  replay: Sent[];
}

export async function withServer<T>(world: World, cwd: string, use: (server: Served) => Promise<T>): Promise<T> {
  const server = await serve(world.user, cwd);
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}

export async function readShown(world: World, { race, bench }: Ids): Promise<Shown> {
  const { halves, notes } = world.projects;
  const print = (line: string, cwd = halves): Promise<string> => world.chimera(cwd, ...line.split(' '));
  const json: Shown['json'] = {};
  const text: Shown['text'] = { 'memory list': await print('memory list', notes) };
  for (const line of ['cohorts', `cohorts show ${race}`, `bench show ${bench}`, 'stats']) {
    json[line] = JSON.parse(await print(`${line} --json`));
  }
  for (const line of [`diff ${race} A`, `diff ${race} B`, `diff ${race} A B`]) text[line] = await print(line);

  return withServer(world, notes, async (server) => {
    const lane = `races/${race}/lanes/B`;
    const raceRoutes = ['races', `races/${race}`, `${lane}/changes`, `${lane}/patch?path=half.js&against=A`];
    for (const path of [...raceRoutes, 'code/sessions', 'code/sessions/shopping']) {
      json[`GET ${path}`] = await server.get(path);
    }
    return { json, text, replay: await (await server.follow(`races/${race}/events`)).rest() };
  });
}
