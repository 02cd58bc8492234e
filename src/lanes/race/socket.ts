// How a command reaches a race that another process owns. Events need no socket: every viewer reads the journal, at
// its own pace, so one that stalls holds nobody up.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { ChimeraError, RefusedError, UsageError } from '../../events/errors.ts';
import type { Refusal } from '../../events/refusal.ts';
import { temporaryFolder } from '../../process/temporary-folder.ts';
import { socketsFolder } from '../../profiles/config/paths.ts';
import { nameFor, removeFolder } from '../../workspace/disk/files.ts';
import { readStored, writeStored } from '../../workspace/disk/stored-json.ts';
import { type OwnerCommand, ownerCommandSchema } from './command.ts';

/** Rises when a command or a reply changes so that an earlier Chimera would misread it. */
const PROTOCOL = 1;
const GREETING_WAIT_MS = 5000;
const ERRORS = { ChimeraError, RefusedError, UsageError };

/** The socket's folder keeps out other users. The token keeps out a sandboxed command, which cannot read this file. */
const addressSchema = z.object({ protocol: z.number(), socket: z.string(), token: z.string() });
const requestSchema = z.object({ token: z.string(), command: ownerCommandSchema });

type Address = z.infer<typeof addressSchema>;
type Failure = { kind: keyof typeof ERRORS; message: string; hints: readonly string[]; refusal: Refusal | null };

/** Null from an owner that is closing and has not carried the command out. */
export type Outcome = { reply: unknown } | null;

function addressFile(storageRoot: string, raceDir: string): string {
  return join(socketsFolder(storageRoot), `${nameFor(raceDir.slice(storageRoot.length))}.json`);
}

/** Takes commands for the race in `raceDir`. Gives the way to stop. */
export async function listenForCommands(
  storageRoot: string,
  raceDir: string,
  handle: (command: OwnerCommand) => Promise<Outcome>,
): Promise<() => Promise<void>> {
  const [file, folder] = [addressFile(storageRoot, raceDir), await temporaryFolder()];
  const address: Address = { protocol: PROTOCOL, socket: join(folder, 's'), token: randomBytes(16).toString('hex') };
  const server = createServer({ allowHalfOpen: true }, (socket) => void answer(socket, address.token, handle));
  await once(server.unref().listen(address.socket), 'listening');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  await writeStored(file, address);
  return async () => {
    server.close();
    rmSync(file, { force: true });
    await removeFolder(folder);
  };
}

async function answer(
  socket: Socket,
  token: string,
  handle: (command: OwnerCommand) => Promise<Outcome>,
): Promise<void> {
  socket.on('error', () => {}).write('\n');
  try {
    const request = requestSchema.parse(JSON.parse(await text(socket.iterator({ destroyOnReturn: false }))));
    if (request.token !== token) throw new RefusedError('the command came with the wrong token');
    socket.end(JSON.stringify({ outcome: await handle(request.command) }));
  } catch (error) {
    socket.end(JSON.stringify({ failure: failureOf(error) }));
  }
}

function failureOf(error: unknown): Failure {
  const { message, hints, refusal } = error instanceof ChimeraError ? error : new ChimeraError(String(error));
  const kind =
    error instanceof UsageError ? 'UsageError' : error instanceof RefusedError ? 'RefusedError' : 'ChimeraError';
  return { kind, message, hints, refusal };
}

export interface RemoteOwner {
  /** One command a connection. */
  send(command: OwnerCommand): Promise<Outcome>;
  hangUp(): void;
}

/** The race's owner in another process. Null if none is listening. */
export async function connectToOwner(storageRoot: string, raceDir: string, race: string): Promise<RemoteOwner | null> {
  const address = readAddress(addressFile(storageRoot, raceDir));
  if (!address) return null;
  const socket = connect(address.socket).on('error', () => {});
  const refuse = (why: string, wayOut: string): never => {
    socket.destroy();
    throw new RefusedError(`cohort ${race} is open in a Chimera that ${why}`, [wayOut], {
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
  if (address.protocol !== PROTOCOL) refuse('is of another version', 'use it there, or quit that one first');
  return { send: (command) => request(socket, { token: address.token, command }), hangUp: () => void socket.destroy() };
}

async function request(socket: Socket, body: z.infer<typeof requestSchema>): Promise<Outcome> {
  const response = await text(socket.end(JSON.stringify(body))).catch(() => '');
  if (!response) throw new ChimeraError('the Chimera that had this race ended before it answered');
  const { outcome = null, failure }: { outcome?: Outcome; failure?: Failure } = JSON.parse(response);
  if (failure) throw new ERRORS[failure.kind](failure.message, failure.hints, failure.refusal);
  return outcome;
}

/** A power cut can leave the file empty. Its owner is gone then too. */
function readAddress(file: string): Address | null {
  try {
    return readStored(file, addressSchema);
  } catch {
    return null;
  }
}
