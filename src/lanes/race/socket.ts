// How a command reaches a race that another process owns. Events need no socket: every viewer reads the journal, at
// its own pace, so one that stalls holds nobody up.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { ChimeraError, RefusedError } from '../../events/errors.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { socketsFolder } from '../../profiles/config/paths.ts';
import { nameFor, removeFolder } from '../../workspace/disk/files.ts';
import { readStored, writeStored } from '../../workspace/disk/stored-json.ts';
import { type OwnerCommand, ownerCommandSchema } from './command.ts';
import { deserializeError, type SerializedError, serializeError } from './serialized-error.ts';

/** Rises when a command or a reply changes so that an earlier Chimera would misread it. */
const PROTOCOL = 2;
const GREETING_WAIT_MS = 5000;
/** macOS allows 103 bytes in a socket's path, and Node cuts a longer one without a word. */
const MAX_TMPDIR_BYTES = 75;
const OTHER_VERSION =
  '`chimera wait` waits until it has ended; to steer or stop it now, use the Chimera that started it';

/** The socket's folder keeps out other users. The token keeps out a sandboxed command, which cannot read this file. */
const addressSchema = z.object({ protocol: z.number(), socket: z.string(), token: z.string() });
/** A request with no command attaches a viewer, for as long as the connection lasts. */
const requestSchema = z.object({ token: z.string(), command: z.unknown().optional() });

type Address = z.infer<typeof addressSchema>;

/** Null from an owner that is closing and has not carried the command out. */
export type Delivery = { reply: unknown } | null;

export interface SocketHandlers {
  send(command: OwnerCommand): Promise<Delivery>;
  /** Gives what to call when the viewer has gone. */
  attach(): () => void;
}

function addressFile(storageRoot: string, raceDir: string): string {
  return join(socketsFolder(storageRoot), `${nameFor(raceDir.slice(storageRoot.length))}.json`);
}

/** Whether the race's owner takes commands. One that has stopped taking them is about to give the race up. */
export function hasAddress(storageRoot: string, raceDir: string): boolean {
  return existsSync(addressFile(storageRoot, raceDir));
}

/** Takes commands and viewers for the race in `raceDir`. Gives the way to stop. */
export async function listenForCommands(
  storageRoot: string,
  raceDir: string,
  handlers: SocketHandlers,
): Promise<() => Promise<void>> {
  const file = addressFile(storageRoot, raceDir);
  const folder = await (Buffer.byteLength(tmpdir()) > MAX_TMPDIR_BYTES ? mkdtemp('/tmp/chimera-') : temporaryFolder());
  const address: Address = { protocol: PROTOCOL, socket: join(folder, 's'), token: randomBytes(16).toString('hex') };
  /** The connections that wait for no reply. */
  const idle = new Set<Socket>();
  const server = createServer((socket) => void answer(socket, address.token, handlers, idle));
  await once(server.unref().listen(address.socket), 'listening');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  await writeStored(file, address, { fsync: false });
  return async () => {
    server.close();
    rmSync(file, { force: true });
    for (const socket of idle) socket.destroy();
    await removeFolder(folder);
  };
}

async function answer(socket: Socket, token: string, handlers: SocketHandlers, idle: Set<Socket>): Promise<void> {
  idle.add(socket.on('error', () => {}).on('close', () => idle.delete(socket)));
  socket.write('\n');
  try {
    const request = requestSchema.parse(JSON.parse(await nextLine(socket)));
    if (request.token !== token) throw new RefusedError('the command came with the wrong token');
    if (request.command === undefined) {
      if (!socket.destroyed) socket.on('close', handlers.attach()).resume().write('{}\n');
      return;
    }
    const { data: command } = ownerCommandSchema.safeParse(request.command);
    if (!command) {
      throw new RefusedError('the race is open in a Chimera of another version, which does not know that command', [
        OTHER_VERSION,
      ]);
    }
    idle.delete(socket);
    respond(socket, { outcome: await handlers.send(command) });
  } catch (error) {
    respond(socket, { failure: serializeError(error) });
  }
}

function respond(socket: Socket, response: { outcome?: Delivery; failure?: SerializedError }): void {
  socket.end(`${JSON.stringify(response)}\n`, () => socket.destroy());
}

/** Each side sends one line and then waits. Empty if the connection ends before the line does. */
async function nextLine(socket: Socket): Promise<string> {
  let line = '';
  for await (const chunk of socket.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    line += chunk;
    if (chunk.endsWith('\n')) return line;
  }
  return '';
}

/** One connection, which is good for one of these. */
export interface RemoteOwner {
  send(command: OwnerCommand): Promise<Delivery>;
  /** Counts as a viewer until `hangUp`. `onEnd` is called when the connection is over, whoever ended it. */
  attach(onEnd: () => void): Promise<void>;
  hangUp(): void;
}

/** The race's owner in another process. Null if none is listening. */
export async function connectToOwner(storageRoot: string, raceDir: string, race: string): Promise<RemoteOwner | null> {
  const address = readAddress(addressFile(storageRoot, raceDir));
  if (!address) return null;
  const socket = connect(address.socket).on('error', () => {});
  const refuse = (why: string, wayOut: string): never => {
    socket.destroy();
    throw new RefusedError(`race ${race} is open in a Chimera that ${why}`, [wayOut], {
      code: 'owned_elsewhere',
      race,
    });
  };
  // The command waits for a greeting, or a suspended owner would carry it out long after its sender had given up.
  const greeting = new Promise<'greeted' | 'gone'>((resolve) => {
    socket.once('readable', () => resolve(socket.read(1) ? 'greeted' : 'gone'));
    socket.once('close', () => resolve('gone'));
  });
  const state = await Promise.race([greeting, setTimeout(GREETING_WAIT_MS, 'silent', { ref: false })]);
  if (state === 'gone') return null;
  if (state === 'silent') refuse('does not answer', 'if it is suspended, bring it back to the foreground');
  if (address.protocol !== PROTOCOL) refuse('is of another version', OTHER_VERSION);

  const request = (command?: OwnerCommand): Promise<string> => {
    socket.write(`${JSON.stringify({ token: address.token, command })}\n`);
    return nextLine(socket).catch(() => '');
  };
  return {
    async send(command) {
      const response = await request(command);
      socket.destroy();
      // An owner removes its address before it hangs up on those whose commands it has not read.
      if (!response && readAddress(addressFile(storageRoot, raceDir))?.token !== address.token) return null;
      if (!response) throw new ChimeraError('the Chimera that had this race ended before it answered');
      const { outcome = null, failure }: { outcome?: Delivery; failure?: SerializedError } = JSON.parse(response);
      if (failure) throw deserializeError(failure);
      return outcome;
    },
    async attach(onEnd) {
      socket.once('close', onEnd);
      await request();
      socket.resume().unref();
    },
    hangUp: () => void socket.destroy(),
  };
}

/** A power cut can leave the file empty. Its owner is gone then too. */
function readAddress(file: string): Address | null {
  try {
    return readStored(file, addressSchema);
  } catch {
    return null;
  }
}
