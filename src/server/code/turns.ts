import type { RaceClient } from '../../lanes/race/client.ts';
import { eventsUntilIdle } from '../streams/until-idle.ts';
import { ConversationLog, type Exchange, endsTurn, type TurnEvent, TurnLog } from './turn-log.ts';

/** The events of a conversation's running turn, or else of its latest, from its start to its end. */
export async function* latestTurn(conversation: RaceClient, signal: AbortSignal): AsyncGenerator<TurnEvent[]> {
  const { id, phase, roundStart, lanes } = conversation.state;
  const [after, firstWanted] = phase === 'idle' ? [0, lanes[0]?.turns.length ?? 0] : [roundStart, 0];
  let log: TurnLog | null = null;
  for await (const events of eventsUntilIdle(conversation, after, signal)) {
    const batch: TurnEvent[] = [];
    for (const event of events) {
      if (log && endsTurn(event)) return yield [...batch, ...log.end()];
      if (event.type === 'turn_start' && event.turn >= firstWanted) log = new TurnLog(id, event.turn);
      batch.push(...(log?.add(event) ?? []));
    }
    yield batch;
  }
  if (log) yield log.end();
}

export async function exchangesOf(
  conversation: RaceClient,
): Promise<(Exchange & { worker: string; running: boolean; reverted: boolean })[]> {
  const { phase, seq, lanes } = conversation.state;
  const turns = lanes[0]?.turns ?? [];
  const log = new ConversationLog();
  for await (const event of conversation.history()) if (event.seq <= seq) log.add(event);
  if (phase === 'idle') log.end();
  return log.exchanges.map((exchange, at) => ({
    ...exchange,
    worker: turns[at]?.label ?? '',
    running: exchange === log.open,
    reverted: turns[at]?.revised?.undone ?? false,
  }));
}
