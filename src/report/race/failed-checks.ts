import { oneLine, plainText } from '../../events/plain-text.ts';
import type { LaneReport } from '../../lanes/results/report.ts';
import { counted, listed } from '../../verdict/ranking/phrases.ts';

const MAX_LINE_CHARS = 300;

export interface ShownFailure {
  /** As in "B and C fail". */
  who: string;
  command: string;
  lines: string[];
}

/** The start of an output names the failed tests and their values, and its end has the runner's own last words. */
function excerpt(output: string, maxLines: number): string[] {
  const lines = plainText(output)
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) =>
      line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS).toWellFormed()}…` : line.trimEnd(),
    );
  if (lines.length <= maxLines) return lines.length > 0 ? lines : ['(no output)'];
  const first = Math.floor((maxLines - 1) * (output.startsWith('FAILED ') ? 0.8 : 0.25));
  const last = maxLines - 1 - first;
  return [...lines.slice(0, first), `… ${counted(lines.length - first - last, 'more line')}`, ...lines.slice(-last)];
}

/** What each failed check printed, in at most `maxLines`. Lanes that fail one in the same words share an entry. */
export function failedChecks(lanes: readonly LaneReport[], maxLines: number): ShownFailure[] {
  const entries = new Map<string, { ids: string[]; command: string; lines: string[] }>();
  for (const { id, failed_checks: failed } of lanes) {
    for (const { command, output } of failed) {
      const lines = excerpt(output, maxLines);
      const key = JSON.stringify([command, lines]);
      entries.set(key, { ids: [...(entries.get(key)?.ids ?? []), id], command, lines });
    }
  }
  return [...entries.values()].map(({ ids, command, lines }) => ({
    who: `${listed(ids)} ${ids.length > 1 ? 'fail' : 'fails'}`,
    command: oneLine(command, 200),
    lines,
  }));
}
