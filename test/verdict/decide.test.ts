import { join } from 'node:path';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../src/verdict/decide.ts';
import { type ContestedTest, type Evidence, evidenceSchema, type LaneEvidence } from '../../src/verdict/evidence.ts';
import type { Answers, Verdict } from '../../src/verdict/verdict.ts';
import { evidenceOf as evidenceWith, laneEvidence as lane } from '../kit/reports.ts';

const NONE = { count: 0, names: [] };
const IDS = ['A', 'B', 'C', 'D', 'E'];

/** The first lane that passes is the author. */
function contested(id: string, passes: string[], fails: string[]): ContestedTest {
  const failures = fails.map((lane) => ({ lane, message: 'differs', expected: '1', actual: '2' }));
  return { id, test: id, file: 'a.test.js', code: null, author: passes[0] ?? '', passes, fails: failures };
}

function evidenceOf(lanes: LaneEvidence[], tests: ContestedTest[]): Evidence {
  return evidenceWith(lanes, { base: 'passed', contested: tests });
}

const TWO = [lane('A'), lane('B')];

test('failures are never counted', () => {
  const tests = [contested('1', ['A'], ['B']), contested('2', ['A'], ['B']), contested('3', ['B'], ['A'])];

  expect(decide(evidenceOf(TWO, tests))).toMatchObject({ verdict: 'tie', lanes: [{ rank: 1 }, { rank: 1 }] });
});

test('nobody drops out while no lane is seen to pass every test, until the user upholds one', () => {
  const evidence = evidenceOf(TWO, [contested('edge', ['A'], ['B']), contested('helper', ['B'], [])]);

  expect(decide(evidence).verdict).toBe('tie');
  expect(decide(evidence, { edge: 'right' })).toMatchObject({
    winner: 'A',
    lanes: [{}, { why: `fails A's test "edge" (expected 1, got 2), which you marked right` }],
  });
});

test('a win that rests on a test marked wrong becomes a tie', () => {
  const evidence = evidenceOf(TWO, [contested('edge', ['A'], ['B'])]);

  expect(decide(evidence).winner).toBe('A');
  expect(decide(evidence, { edge: 'wrong' })).toMatchObject({ verdict: 'tie', disputes: [{ answer: 'wrong' }] });
});

test('among three, a test that only its author passes counts until it is marked wrong', () => {
  const evidence = evidenceOf([...TWO, lane('C')], [contested('edge', ['A'], ['B', 'C'])]);

  expect(decide(evidence)).toMatchObject({ winner: 'A', basis: 'tests' });
  expect(decide(evidence, { edge: 'wrong' })).toMatchObject({ verdict: 'tie', basis: 'answer' });
});

test('when each lane fails a test marked right, none passed', () => {
  const evidence = evidenceOf(TWO, [contested('1', ['A'], ['B']), contested('2', ['B'], ['A'])]);

  expect(decide(evidence, { 1: 'right', 2: 'right' }).verdict).toBe('none_passed');
});

test('evidence in a newer format is refused', () => {
  expect(() => evidenceSchema.parse({ ...evidenceOf(TWO, []), format: 3 })).toThrow('newer Chimera');
});

const anyRace = fc
  .record({
    disqualifications: fc.array(fc.constantFrom(null, null, null, 'failed', 'check_disabled', 'no_change'), {
      minLength: 2,
      maxLength: 5,
    }),
    rows: fc.array(fc.array(fc.constantFrom('pass', 'pass', 'fail', 'n/a'), { minLength: 5, maxLength: 5 }), {
      maxLength: 4,
    }),
    answers: fc.dictionary(fc.constantFrom('0', '1', '2', 'old'), fc.constantFrom('right', 'wrong')),
    fates: fc.array(fc.constantFrom('passes', 'passes', 'fails', 'removed', 'rewrote'), { minLength: 5, maxLength: 5 }),
    redOnBase: fc.boolean(),
    proven: fc.subarray(IDS),
    order: fc.shuffledSubarray(IDS, { minLength: 5 }),
  })
  .map(({ disqualifications, rows, answers, order, fates, redOnBase, proven }) => {
    const lanes = disqualifications.map((kind, at) =>
      lane(IDS[at] ?? '', { disqualification: kind && { kind, about: NONE } }),
    );
    const having = (row: string[], outcome: string): string[] =>
      lanes.filter(({ disqualification }, at) => !disqualification && row[at] === outcome).map(({ id }) => id);
    const tests = rows.map((row, at) => contested(String(at), having(row, 'pass'), having(row, 'fail')));
    const changedBy = (['removed', 'rewrote'] as const).flatMap((how) =>
      having(fates, how).map((lane) => ({ lane, how })),
    );
    const { author: _, ...old } = contested('old', having(fates, 'passes'), [
      ...having(fates, 'fails'),
      ...having(fates, 'rewrote'),
    ]);
    const more: Partial<Evidence> = {
      questioned: changedBy.length > 0 ? [{ ...old, redOnBase, changedBy }] : [],
      proofs: [{ id: '0', kind: 'tests', passes: proven }],
    };
    return { lanes, tests: tests.filter(({ author }) => author), more, answers: answers as Answers, order };
  });

function outcomeOf({ verdict, winner, lanes }: Verdict): unknown {
  return { verdict, winner, lanes: Object.fromEntries(lanes.map(({ id, rank, fit }) => [id, { rank, fit }])) };
}

test('the order of the lanes never changes the verdict', () => {
  fc.assert(
    fc.property(anyRace, ({ lanes, tests, more, answers, order }) => {
      const place = (id: string): number => order.indexOf(id);
      const reordered = evidenceOf(
        lanes.toSorted((a, b) => place(a.id) - place(b.id)),
        tests.toSorted((a, b) => place(a.author) - place(b.author)),
      );

      const inOrder = decide({ ...evidenceOf(lanes, tests), ...more }, answers);

      expect(outcomeOf(decide({ ...reordered, ...more }, answers))).toEqual(outcomeOf(inOrder));
    }),
    { numRuns: 500 },
  );
});

test('a lane that removed a test never wins or gets picked until that test is called outdated', () => {
  fc.assert(
    fc.property(anyRace, ({ lanes, tests, more, answers }) => {
      const { pick, disputes } = decide({ ...evidenceOf(lanes, tests), ...more }, answers);

      const changes = disputes.flatMap(({ changedBy, answer }) => (answer === 'wrong' ? [] : changedBy));
      expect(changes).not.toContainEqual({ lane: pick, how: 'removed' });
    }),
    { numRuns: 500 },
  );
});

test('tied lanes that fail the same test are not said to disagree', () => {
  const tests = [contested('edge', ['C'], ['A', 'B']), contested('other', ['A', 'B'], ['C'])];
  const hidden = (state: 'passed' | 'failed'): Partial<LaneEvidence> => ({ hidden: { state, passed: [], failed: [] } });
  const lanes = [lane('A', hidden('passed')), lane('B', hidden('passed')), lane('C', hidden('failed'))];

  expect(decide(evidenceOf([...TWO, lane('C')], tests)).summary).toContain('they disagree on 2 tests');
  expect(decide(evidenceOf(lanes, tests)).summary).not.toContain('disagree');
});

test('evidence of format 1 keeps its verdict', () => {
  const old = (id: string, kind?: string): object => ({
    ...{ id, tree: id, check: 'passed', output: '', flags: [], rewrote: NONE, flaky: false, hidden: null },
    obstacle: kind ? { kind, about: { count: 1, names: ['sum'] } } : null,
  });
  const lanes = [old('A', 'gutted'), old('B'), old('C', 'trimmed'), old('D', 'fixed_nothing')];
  const { questioned: _, proofs: __, ...rest } = evidenceOf([], []);
  const stored = { ...rest, format: 1, base: 'failed', setAside: { count: 1, names: ['flaky'] }, lanes };

  const verdict = decide(evidenceSchema.parse(stored));

  expect(verdict).toMatchObject({ winner: 'B', basis: 'tests' });
  expect(verdict.lanes).toMatchObject([
    { rank: 3, why: 'weakens the check itself, in "sum"' },
    { rank: 1, proven: true },
    { rank: 3, why: 'weakens "sum" in place of passing it' },
    { rank: 2 },
  ]);
});

test('the verdict bundles for a browser with nothing but its own files', async () => {
  const entryPoints = [join(import.meta.dirname, '../../src/verdict/decide.ts')];

  // The page's build has a stand-in for this one.
  const external = ['node:util'];

  const { metafile } = await build({
    entryPoints,
    external,
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
  });

  expect(Object.keys(metafile.inputs).filter((path) => path.includes('node_modules'))).toEqual([]);
});
