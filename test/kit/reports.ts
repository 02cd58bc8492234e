import { addTurn, NO_TOTALS } from '../../src/events/totals.ts';
import { NO_USAGE } from '../../src/events/usage.ts';
import type { LaneReport, Report } from '../../src/lanes/results/report.ts';
import { decide } from '../../src/verdict/decide.ts';
import type { Evidence, LaneEvidence } from '../../src/verdict/evidence.ts';

const NONE = { count: 0, names: [] };

export function laneEvidence(id: string, more: Partial<LaneEvidence> = {}): LaneEvidence {
  const clean = {
    output: '',
    flags: [],
    disqualification: null,
    rewrote: NONE,
    flaky: false,
    hidden: null,
    ownTests: 'none' as const,
  };
  return { id, tree: id, check: 'passed', ...clean, ...more };
}

export function evidenceOf(lanes: LaneEvidence[], more: Partial<Evidence> = {}): Evidence {
  const check = { command: 'npm test', source: 'flag', timeoutS: 900 };
  return {
    format: 2,
    questioned: [],
    proofs: [],
    check,
    base: 'failed',
    setAside: NONE,
    lanes,
    matrix: [],
    contested: [],
    flaky: NONE,
    ...more,
  };
}

/** A lane that completed. With a null `costUsd` it reported no use at all. */
export function laneReport(
  id: string,
  label: string,
  costUsd: number | null,
  more: Partial<LaneReport> = {},
): LaneReport {
  const usage = costUsd === null ? null : { ...NO_USAGE, input_tokens: 31_400, output_tokens: 920 };
  const totals = addTurn(NO_TOTALS, { costUsd, usage, turnCount: usage && 6 }, 42_100);
  return {
    ...{ id, label, model: label, preset: 'external', reason: 'completed', error: null, fault: null },
    ...{ answer: 'Rounded half to even.', notes: [], posture: '', agent_version: null, reported_model: null },
    ...{ cost_usd: costUsd, steps: null, turns: 1, elapsed_s: 42.1, totals, receipt: null },
    ...{ tokens_in: null, tokens_cached: null, tokens_out: null },
    ...{ files: ['src/round.js'], diff: { added: 12, removed: 2 }, check: 'passed', flags: [], rank: 1, why: '' },
    proven: false,
    ...{ question: null, result: null, denied_calls: [], failed_calls: [] },
    checks: {},
    failed_checks: [],
    ...more,
  };
}

/** B wins on a test that A fails, and C crashed. `words` goes wherever an agent or a file chooses the text. */
export function disputedRace(words?: string): Report {
  const cell = (source: string, tests: string, failed = 0): Evidence['matrix'][number] => ({
    ...{ source, tests, failed, passed: 3 - failed, na: 0 },
    outcome: failed > 0 ? 'fail' : 'pass',
  });
  const test = {
    ...{ id: '3fa2', test: words ?? 'rounds -2.5 to even', file: words ?? 'test/round.test.js', author: 'B' },
    code: words ?? 'assert.equal(round(-2.5), -2);',
    passes: ['B'],
    fails: [{ lane: 'A', message: words ?? 'not equal', expected: words ?? '-2', actual: words ?? '-3' }],
  };
  const crashed = laneEvidence('C', { check: 'failed', disqualification: { kind: 'unfinished', about: NONE } });
  const verdict = decide(
    evidenceOf([laneEvidence('A', { flags: ['tests_changed'] }), laneEvidence('B'), crashed], {
      matrix: [cell('A', 'A'), cell('A', 'B', 1), cell('B', 'A'), cell('B', 'B')],
      contested: [test],
      proofs: [{ id: test.id, kind: 'tests', passes: ['B'] }],
    }),
  );
  const lanes = [
    laneReport('A', 'glm-5.2[1m]', 0.0151, { answer: words ?? 'Used Math.round.' }),
    laneReport('B', words ?? 'ext:claude', 0.2308),
    laneReport('C', 'ext:codex', null, { reason: 'error', error: words ?? 'not logged in', files: [], diff: null }),
  ];
  return {
    ...{ format: 1, id: '20261225-193000-a1b2', task: words ?? 'fix the rounding', dir: '', source: '' },
    ...{ tasks: [words ?? 'fix the rounding'], title: words ?? 'fix the rounding', state: 'idle', examiner: null },
    ...{ created_at: '', in_place: false, scripted: false, landed: [], warnings: words ? [words] : [] },
    verdict: verdict.verdict,
    winner: verdict.winner,
    basis: verdict.basis,
    evidence: verdict,
    opinion: words ? { model: 'judge', prefers: 'A', reasoning: words, costUsd: null } : null,
    lanes: lanes.map((lane, index) => ({ ...lane, ...verdict.lanes[index] })),
  };
}

export function patchAdding(...lines: string[]): string {
  const header = ['diff --git a/src/round.js b/src/round.js', 'index 1..2', '--- a/src/round.js', '+++ b/src/round.js'];
  return `${[...header, `@@ -1,2 +1,${lines.length + 1} @@`, ' // Money.', '-old', ...lines.map((line) => `+${line}`)].join('\n')}\n`;
}
