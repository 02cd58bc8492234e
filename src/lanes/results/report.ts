import {
  activityOf,
  isInPlace,
  landedLanes,
  type RaceActivity,
  type RaceLane,
  type RaceState,
  resultOf,
  waitingLanes,
} from '../../cohort/state/race-state.ts';
import type { LineCounts } from '../../events/lane-event.ts';
import { isBusy, totalsOf } from '../../events/lane-state.ts';
import type { Receipt } from '../../events/receipt.ts';
import type { Totals } from '../../events/totals.ts';
import type { Opinion } from '../../verdict/judge.ts';
import { gatesFailedBy } from '../../verdict/ranking/gates.ts';
import type { LaneVerdict, Verdict } from '../../verdict/verdict.ts';

/** A lane's line in the report. A number that its worker did not report is null. */
export interface LaneReport extends Pick<LaneVerdict, 'check' | 'checks' | 'flags' | 'rank' | 'why' | 'proven'> {
  id: string;
  label: string;
  model: string;
  preset: string;
  /** How the latest turn ended. Null while it runs, and before the first. */
  reason: string | null;
  error: string | null;
  /** Whose fault the error is, as far as Chimera can tell. */
  fault: 'setup' | 'provider' | 'agent' | null;
  answer: string;
  /** What the lane is waiting to be told. */
  question: string | null;
  /** The calls of its latest turn that were not allowed to run, and those that ran and failed. */
  denied_calls: string[];
  failed_calls: string[];
  notes: string[];
  /** The check and the gates that count against it. An output starts with its failed tests, where those are known. */
  failed_checks: { command: string; output: string }[];
  cost_usd: number | null;
  steps: number | null;
  turns: number;
  elapsed_s: number;
  tokens_in: number | null;
  tokens_cached: number | null;
  tokens_out: number | null;
  /** The same figures, each saying whether it is only a lower bound. */
  totals: Totals;
  /** Changes whenever the lane's files do. A landing can name it, and is then refused if the lane has moved on. */
  result: string | null;
  files: string[];
  diff: LineCounts | null;
  posture: string;
  agent_version: string | null;
  reported_model: string | null;
  receipt: Receipt | null;
}

/** The latest examiner. Its figures are those of all the race's examinations, and no lane's include them. */
export type ExaminerReport = Pick<
  LaneReport,
  'label' | 'model' | 'reason' | 'error' | 'answer' | 'cost_usd' | 'totals'
>;

export interface Report {
  format: 1;
  id: string;
  /** From the first task. A follow-up never changes it. */
  title: string | null;
  /** The latest. */
  task: string | null;
  tasks: string[];
  state: RaceActivity;
  dir: string;
  created_at: string;
  source: string;
  in_place: boolean;
  /** The models' words came from a script. */
  scripted: boolean;
  verdict: Verdict['verdict'];
  winner: string | null;
  basis: Verdict['basis'];
  lanes: LaneReport[];
  /** What the verdict rests on. Null when the lanes' present files have not been checked. */
  evidence: Verdict | null;
  examiner: ExaminerReport | null;
  opinion: Opinion | null;
  landed: string[];
  warnings: string[];
}

function faultOf({ state, spec }: RaceLane): LaneReport['fault'] {
  if (state.setupFailed) return 'setup';
  if (state.reason !== 'error') return null;
  return spec.kind === 'native' || state.providerFailed ? 'provider' : 'agent';
}

function failedChecksOf({ verdict, evidence }: RaceState, { id }: RaceLane): LaneReport['failed_checks'] {
  const own = evidence?.lanes.find((lane) => lane.id === id);
  const judged = verdict?.lanes.find((lane) => lane.id === id);
  if (!evidence || !own || !judged || evidence.setupFault) return [];
  const failed = gatesFailedBy(own, evidence).map(({ command, output }) => ({ command, output }));
  const command = evidence.check?.command ?? '';
  const failsCheck = own.check === 'failed' && !judged.fit && !failed.some((gate) => gate.command === command);
  return failsCheck ? [{ command, output: own.output }, ...failed] : failed;
}

function reportLane(race: RaceState, lane: RaceLane): LaneReport {
  const { state, spec } = lane;
  const totals = totalsOf(state);
  const unchecked = {
    check: 'none',
    checks: {},
    flags: [],
    rank: 1,
    proven: false,
    why: isBusy(state) ? 'still running' : 'not checked',
  } as const;
  const { check, checks, flags, rank, why, proven } = race.verdict?.lanes.find(({ id }) => id === lane.id) ?? unchecked;
  return {
    id: lane.id,
    label: lane.label,
    model: spec.model,
    preset: spec.preset,
    reason: state.reason,
    error: state.error,
    fault: faultOf(lane),
    answer: state.answer,
    question: state.question,
    denied_calls: state.receipt?.denied_calls ?? [],
    failed_calls: state.receipt?.failed_calls ?? [],
    notes: state.notes,
    failed_checks: failedChecksOf(race, lane),
    cost_usd: totals.costUsd.value,
    steps: totals.steps.value,
    turns: state.turns,
    elapsed_s: Math.round(totals.elapsedS * 1000) / 1000,
    tokens_in: totals.tokensIn.value,
    tokens_cached: totals.tokensCached.value,
    tokens_out: totals.tokensOut.value,
    totals,
    result: resultOf(race, lane),
    files: state.files,
    diff: state.lines,
    check,
    checks,
    flags: [...flags],
    rank,
    why,
    proven,
    posture: lane.posture,
    agent_version: state.session?.agentVersion ?? null,
    reported_model: state.session?.model ?? null,
    receipt: state.receipt,
  };
}

function reportExaminer({ label, spec: { model }, state }: RaceLane): ExaminerReport {
  const [{ reason, error, answer }, totals] = [state, totalsOf(state)];
  return { label, model, reason, error, answer, cost_usd: totals.costUsd.value, totals };
}

export function reportOf(race: RaceState, dir: string): Report {
  const { id, title, tasks, source, scripted, verdict, opinion, warnings } = race;
  return {
    format: 1,
    id,
    title,
    task: tasks.at(-1) ?? null,
    tasks,
    state: activityOf(race.phase, waitingLanes(race).length > 0),
    dir,
    created_at: race.createdAt,
    source,
    in_place: isInPlace(race),
    scripted,
    verdict: verdict?.verdict ?? 'unverified',
    winner: verdict?.winner ?? null,
    basis: verdict?.basis ?? 'default',
    lanes: race.lanes.map((lane) => reportLane(race, lane)),
    evidence: verdict,
    examiner: race.examiner && reportExaminer(race.examiner),
    opinion,
    landed: landedLanes(race.landings),
    warnings,
  };
}

/** Whether a lane completed and, where a check ran, is fit to win. */
export function hasFitLane({ lanes, evidence }: Report): boolean {
  const isFit = (id: string): boolean => evidence?.lanes.some((lane) => lane.id === id && lane.fit) ?? true;
  return lanes.some(({ id, reason }) => reason === 'completed' && isFit(id));
}

export const EDITED_BY_HAND = 'edited by hand';

export function isEditedSinceChecked({ lanes, evidence }: Report): boolean {
  return evidence === null && lanes.some(({ notes }) => notes.includes(EDITED_BY_HAND));
}
