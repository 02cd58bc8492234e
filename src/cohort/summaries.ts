// The files that scripts and the list of races read. They follow from the state, and this is where they are written.
import { basename, dirname, join } from 'node:path';
import { isBusy, totalsOf } from '../events/lane-state.ts';
import { COHORT_FORMAT, evidenceFile, type Findings, type LaneEntry, type Manifest } from './manifest.ts';
import { lanesDir, manifestFile } from './race-files.ts';
import { JOURNAL_FORMAT } from './state/race-event.ts';
import { isInPlace, type RaceLane, type RaceState } from './state/race-state.ts';
import { writeJson, writeWhole } from './stored-file.ts';

/** `before` is the state that the files were last written from, if this process wrote them. */
export function writeSummaries(dir: string, state: RaceState, before: RaceState | null): void {
  const { evidence, answers, opinion } = state;
  if (!before || evidence !== before.evidence || answers !== before.answers || opinion !== before.opinion) {
    const findings: Findings = { format: COHORT_FORMAT, evidence, answers, opinion };
    writeWhole(evidenceFile(dir), `${JSON.stringify(findings)}\n`);
  }
  const manifest = manifestOf(state, dir);
  writeJson(manifestFile(dir), manifest);
  writeJson(join(dir, 'summary.json'), summaryRows(manifest.lanes));
}

export function manifestOf(state: RaceState, dir: string): Manifest {
  const lanesFolder = lanesDir(dirname(dirname(dir)), basename(dir));
  const { source, subdir, isolation, routing, budget, base, settings, warnings, origin, imported, scripted } = state;
  const pathOf = ({ id }: RaceLane): string => (isInPlace(state) ? source : join(lanesFolder, id));
  return {
    format: COHORT_FORMAT,
    cohort_id: state.id,
    title: state.title,
    task: state.tasks.at(-1) ?? null,
    created_at: state.createdAt,
    updated_at: new Date(state.updatedAt).toISOString(),
    phase: state.phase,
    ...{ source, subdir, isolation, routing, budget, base, settings, warnings, origin, imported, scripted },
    lanes: state.lanes.map((lane) => entryOf(state, lane, pathOf(lane))),
    active_s: state.activeS,
    examiner_cost: state.examiner ? totalsOf(state.examiner.state).costUsd : undefined,
    verdict: state.verdict?.verdict ?? 'unverified',
    winner: state.verdict?.winner ?? null,
    revert_tokens: state.lanes.flatMap(({ turns }) => turns.flatMap(({ token }) => token ?? [])),
    journal: { format: JOURNAL_FORMAT, seq: state.seq },
  };
}

function entryOf(race: RaceState, lane: RaceLane, path: string): LaneEntry {
  const { id, label, spec, custom, budget, posture, ready, setup, state } = lane;
  const totals = totalsOf(state);
  return {
    lane_id: id,
    label,
    model: spec.model,
    preset: spec.preset,
    loop: spec.kind === 'native' ? spec.loop : null,
    budget,
    telemetry: {
      liveness: state.liveness,
      terminal_reason: state.reason,
      finished_order: finishedOrder(race, lane),
      cost: totals.costUsd.value,
      tokens_in: totals.tokensIn.value,
      tokens_out: totals.tokensOut.value,
      steps: totals.steps.value,
      turns: state.turns,
      elapsed: totals.elapsedS,
    },
    workspace: {
      path,
      strategy: race.isolation,
      base_commit: race.base?.head ?? race.baseCommit ?? null,
      branch: null,
    },
    ...{ spec, custom, posture, totals, ready, setup },
    tree: state.tree,
    question: state.question,
    rank: race.verdict?.lanes.find((judged) => judged.id === id)?.rank ?? null,
  };
}

/** A lane's place in the order of finishing. Scripts read it; it never decides a rank. */
function finishedOrder({ lanes }: RaceState, lane: RaceLane): number | null {
  const finished = lanes.filter(({ state }) => state.turns > 0 && !isBusy(state));
  return finished.toSorted((a, b) => a.state.endedAt - b.state.endedAt).indexOf(lane) + 1 || null;
}

function summaryRows(lanes: readonly LaneEntry[]): object[] {
  const order = (lane: LaneEntry): number => lane.telemetry.finished_order ?? lanes.length + 1;
  return lanes
    .toSorted((a, b) => order(a) - order(b) || a.label.localeCompare(b.label))
    .map(({ lane_id, label, model, preset, telemetry }) => ({ lane_id, label, model, preset, ...telemetry }));
}
