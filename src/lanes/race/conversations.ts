// A conversation is a race of one lane in the user's folder. This is only how one is started, copied and removed.
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isConversation } from '../../cohort/listing.ts';
import { numbered, replaceJournal } from '../../cohort/load-race.ts';
import { conversationDir, historyFile, OWN_LOOP } from '../../cohort/race-files.ts';
import { RaceRecord } from '../../cohort/race-record.ts';
import { conversationDefinition } from '../../cohort/state/new-definition.ts';
import { type UnnumberedEvent, wholeRaceEvent } from '../../cohort/state/race-event.ts';
import { RefusedError, UsageError } from '../../events/errors.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { endKeptAgents } from '../lane/conversation-worker.ts';
import { removeRace } from '../results/removal.ts';
import { RaceClient } from './client.ts';
import type { CommandOf } from './command.ts';
import { openProject } from './context.ts';
import { ownerHere } from './owners.ts';

export function openConversation(config: Config, id: string): Promise<RaceClient> | null {
  const dir = conversationDir(config.storageRoot, id);
  return ownerHere(dir) || isConversation(dir) ? RaceClient.open(dir, { config }) : null;
}

/**
 * Starts a turn, and with an id that is not known yet a conversation. `workspace` is null for the conversation's own
 * folder, or `startFolder` for a new one.
 */
export async function startTurn(
  config: Config,
  { id, workspace, startFolder }: { id: string | null; workspace: string | null; startFolder: string },
  command: CommandOf<'send'>,
): Promise<RaceClient> {
  const located = await openProject({ source: workspace ?? startFolder, subdir: '' }, config);
  const name = id ?? randomUUID();
  const { root, subdir } = located.project;
  const definition = conversationDefinition(name, root, subdir, new Date().toISOString());
  const record = (): RaceRecord =>
    new RaceRecord(conversationDir(config.storageRoot, name), new Masker(located.config), definition);
  const conversation = await (openConversation(config, name) ?? RaceClient.ofNewRace({ record: record(), ...located }));
  try {
    const own = join(conversation.state.source, conversation.state.subdir);
    if (workspace !== null && workspace !== own) {
      throw new UsageError(`workspace: this conversation works in ${own}`, ['start a new one for another folder']);
    }
    if (!existsSync(own)) throw new UsageError(`workspace: there is no folder ${own}`);
    await conversation.send(command);
    return conversation;
  } finally {
    await conversation.leave();
  }
}

/** Gives the copy's id. An agent's own session cannot be shared, so only the own loop keeps its memory there. */
export async function copyConversation(original: RaceClient): Promise<string> {
  assertIdle(original);
  const { config } = original;
  const id = randomUUID();
  const dir = conversationDir(config.storageRoot, id);
  const workers = original.state.lanes[0]?.workers.filter(({ key }) => key === OWN_LOOP);
  async function* events(): AsyncGenerator<UnnumberedEvent> {
    yield* original.history();
    yield wholeRaceEvent({ type: 'lane_configured', data: { id: 'A', workers } });
  }
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const [from, to] = [original.dir, dir].map((folder) => historyFile(folder, { id: 'A', worker: OWN_LOOP })) as [
    string,
    string,
  ];
  if (existsSync(from)) copyFileSync(from, to);
  await replaceJournal(dir, numbered(events()));
  await (await RaceClient.open(dir, { config })).send({ type: 'refresh' });
  return id;
}

/** The user's files stay as they are, and so do the revert tokens. False if there was no such conversation. */
export async function removeConversation(config: Config, id: string): Promise<boolean> {
  const dir = conversationDir(config.storageRoot, id);
  if (!existsSync(dir)) return false;
  await removeRace(dir, config);
  await endKeptAgents(dir);
  return true;
}

function assertIdle({ state }: RaceClient): void {
  if (state.phase === 'idle') return;
  throw new RefusedError('a turn of this conversation is running', ['wait for it, or cancel it'], {
    code: 'race_busy',
  });
}
