import type { LaneEventBody } from '../../events/lane-event.ts';
import { describeCall } from '../../events/plain-text.ts';
import type { Receipt } from '../../events/receipt.ts';

/** Of each kind. The journal has every call. */
const MAX_LISTED = 100;

/** What a turn's receipt says of its tool calls. */
export class CallLog {
  readonly #names: string[] = [];
  readonly #denied: string[] = [];
  readonly #failed: string[] = [];

  add(event: LaneEventBody): void {
    if (event.type === 'tool_use') this.#names.push(event.data.name);
    if (event.type !== 'tool_result') return;
    const [call, { success, denied }] = event.data;
    const list = denied ? this.#denied : this.#failed;
    if (call && !success && list.length < MAX_LISTED) list.push(describeCall(call));
  }

  /** `reported` are the denials that the worker listed at its end. Until then some may have looked like failures. */
  fields(reported: readonly string[] = []): Pick<Receipt, 'tool_names' | 'denied_calls' | 'failed_calls'> {
    const denied = [...new Set([...this.#denied, ...reported])];
    const failed = this.#failed.filter((call) => !reported.includes(call));
    return {
      tool_names: this.#names,
      ...(denied.length > 0 && { denied_calls: denied }),
      ...(failed.length > 0 && { failed_calls: failed }),
    };
  }
}
