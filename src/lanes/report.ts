import type { Cohort } from '../cohort/cohort.ts';
import { landedLanes } from '../cohort/landings.ts';
import type { LaneRecord } from '../cohort/lane-record.ts';
import type { LineCounts } from '../events/lane-event.ts';
import { isBusy, totalsOf } from '../events/lane-state.ts';
import type { Receipt } from '../events/receipt.ts';
import type { Totals } from '../events/totals.ts';
import type { Opinion } from '../verdict/judge.ts';
import type { LaneVerdict, Verdict } from '../verdict/verdict.ts';

/** A lane's line in the report. A number that its worker did not report is null. */
export interface LaneReport extends Pick<LaneVerdict, 'check' | 'flags' | 'rank' | 'why' | 'proven'> {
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
  notes: string[];
  cost_usd: number | null;
  steps: number | null;
  turns: number;
  elapsed_s: number;
  tokens_in: number | null;
  tokens_cached: number | null;
  tokens_out: number | null;
  /** The same figures, each saying whether it is only a lower bound. */
  totals: Totals;
  files: string[];
  diff: LineCounts | null;
  posture: string;
  agent_version: string | null;
  reported_model: string | null;
  receipt: Receipt | null;
}

export interface Report {
  format: 1;
  id: string;
  /** The latest. */
  task: string | null;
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
  opinion: Opinion | null;
  landed: string[];
  warnings: string[];
}

function faultOf({ state, entry }: LaneRecord): LaneReport['fault'] {
  if (state.setupFailed) return 'setup';
  if (state.reason !== 'error') return null;
  return entry.spec.kind === 'native' ? 'provider' : 'agent';
}

function reportLane(lane: LaneRecord, verdict: Verdict | null): LaneReport {
  const { state, entry } = lane;
  const totals = totalsOf(state);
  const unchecked = {
    check: 'none',
    flags: [],
    rank: 1,
    proven: false,
    why: isBusy(state) ? 'still running' : 'not checked',
  } as const;
  const { check, flags, rank, why, proven } = verdict?.lanes.find(({ id }) => id === lane.id) ?? unchecked;
  return {
    id: lane.id,
    label: entry.label,
    model: entry.model,
    preset: entry.preset,
    reason: state.reason,
    error: state.error,
    fault: faultOf(lane),
    answer: state.answer,
    notes: state.notes,
    cost_usd: totals.costUsd.value,
    steps: totals.steps.value,
    turns: state.turns,
    elapsed_s: Math.round(totals.elapsedS * 1000) / 1000,
    tokens_in: totals.tokensIn.value,
    tokens_cached: totals.tokensCached.value,
    tokens_out: totals.tokensOut.value,
    totals,
    files: state.files,
    diff: state.lines,
    check,
    flags: [...flags],
    rank,
    why,
    proven,
    posture: entry.posture,
    agent_version: state.session?.agentVersion ?? null,
    reported_model: state.session?.model ?? null,
    receipt: state.receipt,
  };
}

export function reportOf(cohort: Cohort): Report {
  const { id, dir, manifest, verdict, findings } = cohort;
  return {
    format: 1,
    id,
    task: manifest.task,
    dir,
    created_at: manifest.created_at,
    source: manifest.source,
    in_place: manifest.isolation === 'inplace',
    scripted: manifest.scripted,
    verdict: verdict?.verdict ?? 'unverified',
    winner: verdict?.winner ?? null,
    basis: verdict?.basis ?? 'default',
    lanes: cohort.lanes.map((lane) => reportLane(lane, verdict)),
    evidence: verdict,
    opinion: findings.opinion,
    landed: landedLanes(dir),
    warnings: manifest.warnings,
  };
}

/** Whether a lane completed and, where a check ran, is fit to win. */
export function hasFitLane({ lanes, evidence }: Report): boolean {
  const checked = evidence !== null && evidence.verdict !== 'unverified';
  const isFit = (id: string): boolean => evidence?.lanes.some((lane) => lane.id === id && lane.fit) ?? false;
  return lanes.some(({ id, reason }) => reason === 'completed' && (!checked || isFit(id)));
}
