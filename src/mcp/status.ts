// The report, cut down for a model's context. Its fields have the names and the meaning that they have in the report.
import { decidingDispute, isAtWork } from '../cohort/state/race-state.ts';
import { oneLine } from '../events/plain-text.ts';
import type { LaneReport, Report } from '../lanes/results/report.ts';
import { describeDispute, disputeValues } from '../report/race/cross-tests.ts';

const MAX_TEXT_CHARS = 500;
const MAX_FILES = 20;
const MAX_WARNINGS = 5;

const short = (text: string | null): string | null => text && oneLine(text, MAX_TEXT_CHARS);

/** The first files, and how many are left out. */
export function someFiles(files: readonly string[]): { files: string[]; more_files?: number } {
  return {
    files: files.slice(0, MAX_FILES),
    ...(files.length > MAX_FILES && { more_files: files.length - MAX_FILES }),
  };
}

function laneStatus(lane: LaneReport): object {
  const { id, label, reason, check, checks, proven, rank, flags, diff, cost_usd, result } = lane;
  return {
    ...{ id, label, reason, check, checks, proven, rank, flags, diff, cost_usd, result },
    ...(lane.totals.costUsd.partial && { cost_is_lower_bound: true }),
    ...someFiles(lane.files),
    why: short(lane.why),
    answer: short(lane.answer),
    error: short(lane.error),
    question: lane.question && oneLine(lane.question, 4 * MAX_TEXT_CHARS),
  };
}

function nextStep({ state, evidence, landed }: Report): string {
  if (isAtWork(state)) return 'Still at work. Carry on with something else, or call race_status with wait_seconds.';
  if (state === 'waiting') return 'A lane has a question. Answer it with send_message, or ask the user.';
  if (landed.length > 0) return 'Landed. The user can take that back with `chimera undo`.';
  if (decidingDispute({ verdict: evidence })) return 'The verdict rests on deciding_test. Judge that before you land.';
  if (evidence?.pick) return `race_diff shows lane ${evidence.pick}, and land merges it into the user's files.`;
  return 'No lane has won. Compare them with race_diff, call examine, or give them more to do with send_message.';
}

export function statusOf(report: Report): object {
  const { id, title, state, verdict, winner, basis, landed, evidence } = report;
  const dispute = decidingDispute({ verdict: evidence });
  return {
    ...{ id, title, state, verdict, winner, basis, landed },
    summary: short(evidence?.summary ?? null),
    lanes: report.lanes.map(laneStatus),
    ...(dispute && {
      deciding_test: {
        name: short(dispute.test),
        what: short(describeDispute(dispute)),
        values: Object.fromEntries(disputeValues(dispute).map(([name, value]) => [name, short(value)])),
        code: dispute.code?.slice(0, 4 * MAX_TEXT_CHARS),
      },
    }),
    warnings: report.warnings.slice(-MAX_WARNINGS).map(short),
    next: nextStep(report),
  };
}
