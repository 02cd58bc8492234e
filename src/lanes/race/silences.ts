import type { RaceRecord } from '../../cohort/race-record.ts';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { setDeadline } from '../../process/deadline.ts';

const SILENCE_S = 60;
const SILENT = 'no output for a minute; still waiting for the model';
/** A tool or a set-up command may be silent for good reason. */
const ON_THE_MODEL = ['waiting', 'thinking', 'writing'];

/** Notes in a lane that its model has been silent for a minute, once for each silence. */
export class Silences {
  readonly #record: RaceRecord;
  /** By lane. Chunks come too fast to set a timer for each, so one that expires early is set again. */
  readonly #timers = new Map<string, () => void>();

  constructor(record: RaceRecord) {
    this.#record = record;
  }

  observe({ lane, type }: RaceEvent): void {
    if (lane === null) return;
    if (type === 'result') {
      this.#timers.get(lane)?.();
      this.#timers.delete(lane);
    } else if (type !== 'system' && !this.#timers.has(lane) && this.#record.lane(lane).state.open) {
      this.#watch(lane, SILENCE_S);
    }
  }

  #watch(lane: string, seconds: number): void {
    this.#timers.set(
      lane,
      setDeadline(seconds, () => {
        this.#timers.delete(lane);
        const { activity, lastEventAt } = this.#record.lane(lane).state;
        const leftS = SILENCE_S - (Date.now() - lastEventAt) / 1000;
        if (leftS > 0) this.#watch(lane, leftS);
        else if (ON_THE_MODEL.includes(activity?.kind ?? ''))
          this.#record.addToLane(lane, { type: 'system', data: SILENT });
      }),
    );
  }
}
