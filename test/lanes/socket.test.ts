// A race takes commands from its own user alone, and no connection can hold it up.
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import type { RaceClient } from '../../src/lanes/race/client.ts';
import { socketsFolder } from '../../src/profiles/config/paths.ts';
import { read } from '../kit/files.ts';
import { repoWith } from '../kit/repo.ts';
import { hangs, puts, raceOf, round, worker } from './kit.ts';

function addressOf({ config }: RaceClient): { socket: string; token: string } {
  const folder = socketsFolder(config.storageRoot);
  return JSON.parse(read(folder, readdirSync(folder)[0] ?? ''));
}

function connectAndSend(race: RaceClient, request: string): Socket {
  const socket = connect(addressOf(race).socket).on('error', () => {});
  onTestFinished(() => void socket.destroy());
  socket.write(request);
  return socket;
}

async function runningRace(): Promise<RaceClient> {
  const race = await raceOf(repoWith(), { one: worker(hangs) });
  await race.send({ type: 'send', text: 'go' });
  return race;
}

test('a request with no token, a wrong one or no sense is refused, and the race goes on', async () => {
  const race = await runningRace();
  const command = { type: 'cancel' };
  const replyTo = async (request: string): Promise<unknown> =>
    JSON.parse(await text(connectAndSend(race, `${request}\n`)));

  for (const request of [{ command }, { token: '', command }, { token: 'wrong', command }, { token: 'wrong' }, null]) {
    expect(await replyTo(JSON.stringify(request))).toHaveProperty('failure');
  }
  expect(await replyTo('{"tok')).toHaveProperty('failure');

  const accepted = await replyTo(JSON.stringify({ token: addressOf(race).token, command }));
  expect(accepted).toEqual({ outcome: { reply: { wasBusy: true } } });
});

test('another user cannot connect, whatever the umask', async (context) => {
  if (process.getuid?.() !== 0) context.skip('needs root, to start a process as another user');
  chmodSync(tmpdir(), 0o755);
  const umask = process.umask(0);
  const { socket } = addressOf(await runningRace().finally(() => process.umask(umask)));
  const script = 'net.connect(process.argv[1], process.exit).on("error", ({ code }) => console.log(code))';

  const { stdout } = await execa(process.execPath, ['-e', script, socket], { uid: 65534, gid: 65534, cwd: '/' });

  expect(stdout).toBe('EACCES');
});

test('connections and a subscriber that stall hold up neither a round nor the end of the race', async () => {
  const race = await raceOf(repoWith(), { one: worker((job) => puts(job.task, 'x')(job)) });
  await round(race, 'first');
  const { socket, token } = addressOf(race);
  const requests = ['', '{"token": "half', `${JSON.stringify({ token })}\n`];
  await Promise.all(requests.map((request) => once(connectAndSend(race, request), 'readable')));
  const stalled = race.subscribe(0, new AbortController().signal);
  await stalled.next();
  onTestFinished(async () => void (await stalled.return(null)));

  await round(race, 'second');
  await race.close();

  expect(race.report().lanes[0]?.files).toEqual(['first', 'second']);
  expect([socket, join(race.config.storageRoot, 'lanes', race.state.id, 'A')].map(existsSync)).toEqual([false, false]);
});
