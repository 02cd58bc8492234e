import type { RaceState } from '../../cohort/state/race-state.ts';
import { showCost, showSeconds } from '../../events/figure.ts';
import { describeCall, oneLine } from '../../events/plain-text.ts';
import { showReason } from '../../events/reason.ts';
import type { ReleasedRaceEvent } from '../../lanes/race/released-events.ts';
import { runningChecksLine } from '../../report/race/running-checks.ts';
import { jsonText, say } from '../print.ts';

const WIDTH = 160;
/** A check that takes less is not worth a second line. */
const SLOW_CHECK_S = 1;
const REMINDER_MS = 30_000;

export function progressPrinter({ events }: { events?: boolean }): (event: ReleasedRaceEvent) => void {
  let verdict = '';
  return (event) => {
    if (events && event.lane !== null) process.stdout.write(`${jsonText(event)}\n`);
    if (event.type === 'verdict') verdict = event.data.summary;
    const isExamining = event.type === 'phase' && event.data === 'examining';
    const line = isExamining ? `   ${verdict}` : progressLine(event);
    if (line !== null && (!events || event.type === 'notice')) say(line);
  };
}

/** The line that a race without a screen prints for an event, if it prints one. */
function progressLine(event: ReleasedRaceEvent): string | null {
  if (event.lane === null) {
    if (event.type === 'notice') return `warning: ${event.data}`;
    if (event.type === 'check_ended' && event.data.seconds >= SLOW_CHECK_S)
      return `   ${event.data.doing} took ${showSeconds(event.data.seconds)}`;
    const isStart = event.type === 'check_progress' && event.data.done < event.data.total;
    return isStart ? `   ${event.data.doing}` : null;
  }
  const line = laneLine(event);
  return line === null ? null : `${event.lane}  ${line}`;
}

/** While `work` goes on, says now and then which checks are running and for how long. */
export async function withCheckReminders<T>(race: { state: RaceState }, work: Promise<T>): Promise<T> {
  const timer = setInterval(() => {
    if (race.state.runningChecks.length > 0) say(`   still at work: ${runningChecksLine(race.state, Date.now())}`);
  }, REMINDER_MS);
  return work.finally(() => clearInterval(timer));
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
      return `${showReason(reason)} (cost ${cost})${error ? `: ${oneLine(error, WIDTH)}` : ''}`;
    }
    default:
      return null;
  }
}
