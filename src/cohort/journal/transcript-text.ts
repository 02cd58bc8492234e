import { showCost } from '../../events/figure.ts';
import type { LaneEvent } from '../../events/lane-event.ts';
import type { TurnResult } from '../../events/loop-event.ts';
import { describeCall, plainText } from '../../events/plain-text.ts';
import { type BlockUpdate, foldTranscript, NEW_TRANSCRIPT } from '../../events/transcript.ts';

/** A lane's transcript as the text of `lane-<id>.transcript.txt`. Reasoning is left to the journal. */
export class TranscriptText {
  #state = NEW_TRANSCRIPT;
  #midLine = false;

  /** The text to append for this event. */
  add(event: LaneEvent): string {
    let text = '';
    this.#state = foldTranscript(this.#state, event, (update) => {
      text += this.#textOf(update);
    });
    return text;
  }

  #textOf(update: BlockUpdate): string {
    if (update.kind === 'text') {
      this.#midLine = !update.text.endsWith('\n');
      return plainText(update.text);
    }
    const opening = this.#midLine ? '\n' : '';
    this.#midLine = false;
    const lines = linesOf(update);
    return lines ? `${opening}${plainText(lines).trimEnd()}\n` : opening;
  }
}

function linesOf(update: BlockUpdate): string {
  switch (update.kind) {
    case 'task':
      // The extra newline also ends a line that a kill left unfinished.
      return `${update.turn > 1 ? '\n' : ''}› ${update.text}`;
    case 'user':
      return `› ${update.text}`;
    case 'note':
      return `· ${update.text}`;
    case 'error':
      return `✗ ${update.text}`;
    case 'tool': {
      const { call, outcome, continues } = update;
      const heading = outcome && continues ? '' : `⚙ ${describeCall(call)}\n`;
      const mark = outcome && !outcome.success ? `✗ ${outcome.denied ? 'denied' : 'failed'}: ` : '';
      return heading + mark + (outcome?.output || (outcome?.error ?? ''));
    }
    case 'result':
      return closingLine(update.result);
    default:
      return '';
  }
}

function closingLine({ turnCount, costUsd, unmetered = false, reason, error }: TurnResult): string {
  const steps = turnCount === null || unmetered ? '–' : turnCount;
  const line = `· ${steps} steps · ${showCost({ value: costUsd, partial: unmetered })} · ${reason}`;
  return error ? `${line}: ${error}` : line;
}
