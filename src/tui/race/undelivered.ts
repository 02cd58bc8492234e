import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { queuedNote, saysNotDelivered } from '../../events/driver.ts';

/** Each lane's latest message in mid-turn, if it did not get that and nobody has sent it again. */
export class Undelivered {
  /** The text, by lane. */
  readonly messages = new Map<string, string>();
  readonly #latest = new Map<string, string>();

  /** Says whether this event is the news that a message was not delivered. */
  add({ lane, type, data }: RaceEvent): boolean {
    if (lane === null) return false;
    if (type === 'message') this.#latest.set(lane, data.text);
    const text = this.#latest.get(lane);
    if (text === undefined) return false;
    const isNews = type === 'system' && saysNotDelivered(data);
    const isSentAgain = (type === 'waiting' && data.task === text) || (type === 'system' && data === queuedNote(text));
    if (isNews) this.messages.set(lane, text);
    else if (isSentAgain || type === 'message') this.messages.delete(lane);
    return isNews;
  }
}
