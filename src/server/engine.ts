import { Conversations } from '../lanes/conversation/conversations.ts';
import type { TurnEvent } from '../lanes/conversation/turn-event.ts';
import { secretMasker } from '../process/mask.ts';
import type { Config } from '../profiles/config/config.ts';
import { OpenRaces } from './races/open-races.ts';
import { Feeds } from './streams/feeds.ts';

/** What the routes act on. */
export interface Engine {
  config: Config;
  mask(text: string): string;
  conversations: Conversations;
  turnFeeds: Feeds<TurnEvent>;
  races: OpenRaces;
}

export function createEngine(config: Config, startFolder: string): Engine {
  const mask = secretMasker(config.env, config.secretNames);
  const conversations = new Conversations(config, startFolder);
  return { config, mask, conversations, turnFeeds: new Feeds(), races: new OpenRaces(config, mask) };
}
