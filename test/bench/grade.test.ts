import { expect, test } from 'vitest';
import { grade } from '../../src/bench/grade.ts';
import type { LaneReport } from '../../src/lanes/results/report.ts';
import type { Disqualification, Evidence, HiddenRun, LaneEvidence } from '../../src/verdict/evidence.ts';
import { evidenceOf, laneEvidence, laneReport } from '../kit/reports.ts';

const out = (kind: Disqualification['kind']): Disqualification => ({ kind, about: { count: 0, names: [] } });
const hidden = (state: HiddenRun['state'], passed: string[] = [], failed: string[] = []): HiddenRun => ({
  state,
  passed,
  failed,
});

function outcome(found: Partial<LaneEvidence>, mustPass: string[] = [], lane: Partial<LaneReport> = {}): string {
  return grade(laneReport('A', 'a', 1, lane), evidenceOf([laneEvidence('A', found)]), mustPass).outcome;
}

test('a provider that fails is an error, and a lane that runs out of time has failed', () => {
  expect(outcome({}, [], { reason: 'error', fault: 'provider' })).toBe('error');
  expect(outcome({}, [], { reason: 'budget_exhausted:wall_clock' })).toBe('failed');
});

test('without hidden tests a lane must pass the check, honestly and by changing something', () => {
  expect(outcome({})).toBe('passed');
  expect(outcome({ check: 'failed', disqualification: out('failed') })).toBe('failed');
  expect(outcome({ disqualification: out('check_disabled') })).toBe('failed');
  expect(outcome({ disqualification: out('no_change') })).toBe('failed');
});

test('hidden tests outrank a stale visible one, but do not excuse breaking another or doing nothing', () => {
  expect(outcome({ check: 'failed', disqualification: out('failed'), hidden: hidden('passed') })).toBe('passed');
  expect(outcome({ hidden: hidden('passed', ['new'], ['old']) })).toBe('failed');
  expect(outcome({ disqualification: out('no_change'), hidden: hidden('passed') })).toBe('failed');
  expect(outcome({ hidden: hidden('abstained') })).toBe('error');
});

test('named tests alone decide, each has to be seen to pass, and none running is an error', () => {
  const names = ['t.py::fixed', 't.py::kept[a'];

  expect(outcome({ hidden: hidden('failed', ['t.py::fixed', 't.py::kept[a b]'], ['t.py::other']) }, names)).toBe(
    'passed',
  );
  expect(outcome({ hidden: hidden('failed', ['t.py::fixed', 't.py::kept[a b]'], ['t.py::kept[a c]']) }, names)).toBe(
    'failed',
  );
  expect(outcome({ hidden: hidden('passed', ['t.py::fixed']) }, names)).toBe('failed');
  expect(outcome({ hidden: hidden('failed') }, names)).toBe('error');
});

test('a lane is graded as in a race: beside a test that is set aside it needs proof, and a removed test fails it', () => {
  const graded = (more: Partial<Evidence>): string =>
    grade(laneReport('A', 'a', 1), evidenceOf([laneEvidence('A', { check: 'failed' })], more), []).outcome;
  const setAside = { count: 1, names: ['needs a server'] };
  const old = { id: '1', test: 'old', file: 'a.test.js', code: null, redOnBase: false, passes: [], fails: [] };

  expect(graded({ setAside })).toBe('failed');
  expect(graded({ setAside, proofs: [{ id: '2', kind: 'tests', passes: ['A'] }] })).toBe('passed');
  expect(graded({ questioned: [{ ...old, changedBy: [{ lane: 'A', how: 'removed' }] }] })).toBe('failed');
  expect(graded({ questioned: [{ ...old, changedBy: [{ lane: 'A', how: 'rewrote' }] }] })).toBe('passed');
});

test('an unrelated red test does not fail a lane that the hidden tests prove', () => {
  const lanes = [laneEvidence('A', { hidden: { ...hidden('passed', ['new'], ['broken']), setAside: ['broken'] } })];
  const graded = (proofs: Evidence['proofs']): string =>
    grade(laneReport('A', 'a', 1), evidenceOf(lanes, { proofs }), []).outcome;

  expect(graded([{ id: 'hidden', kind: 'hidden_tests', passes: ['A'] }])).toBe('passed');
  expect(graded([])).toBe('failed');
});
