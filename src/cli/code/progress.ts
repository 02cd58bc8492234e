import { showCost } from '../../events/figure.ts';
import { describeCall, oneLine } from '../../events/plain-text.ts';
import type { ReleasedRaceEvent } from '../../lanes/race/released-events.ts';

const WIDTH = 160;

/** The line that a race without a screen prints for an event, if it prints one. */
export function progressLine(event: ReleasedRaceEvent): string | null {
  if (event.lane === null) {
    if (event.type === 'notice') return `warning: ${event.data}`;
    return event.type === 'check_progress' && event.data.doing ? `   ${event.data.doing}` : null;
  }
  const line = laneLine(event);
  return line === null ? null : `${event.lane}  ${line}`;
}

function laneLine(event: ReleasedRaceEvent): string | null {
  switch (event.type) {
    case 'waiting':
      return event.data.on === 'queue' ? 'queued' : null;
    case 'turn_start':
      return 'started';
    case 'system':
    case 'compact_boundary':
      return `· ${oneLine(event.data, WIDTH)}`;
    case 'assistant':
      return oneLine(event.data.content, WIDTH) || null;
    case 'tool_use':
      return `⚙ ${describeCall(event.data, WIDTH)}`;
    case 'tool_result': {
      const [call, { success, denied }] = event.data;
      return call && !success ? `✗ ${denied ? 'denied' : 'failed'}: ${describeCall(call, WIDTH)}` : null;
    }
    case 'result': {
      const { reason, error, costUsd, unmetered, partial } = event.data;
      const cost = showCost({ value: costUsd, partial: Boolean(unmetered || partial) });
      return `${reason} (cost ${cost})${error ? `: ${oneLine(error, WIDTH)}` : ''}`;
    }
    default:
      return null;
  }
}
