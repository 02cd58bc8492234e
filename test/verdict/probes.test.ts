import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../src/verdict/decide.ts';
import type { Evidence, ProbeResult } from '../../src/verdict/evidence.ts';
import { behaviourOf } from '../../src/verdict/probes/observation.ts';
import { outdatedIn, probesOf } from '../../src/verdict/probes/probe.ts';
import { readProbes } from '../../src/verdict/probes/read-probes.ts';
import { folderWith } from '../kit/files.ts';
import { evidenceOf, laneEvidence } from '../kit/reports.ts';

const IDS = ['A', 'B', 'C'];

/** `row` has a letter for each lane: it passes, fails, or the probe says nothing. */
function probe(row: string, at: number): ProbeResult {
  const having = (letter: string): string[] => IDS.filter((_, lane) => row[lane] === letter);
  const about = { id: `p${at}`, name: `p${at}`, claim: '', ground: '', script: '', by: 'examiner' } as const;
  return { ...about, flaky: false, passes: having('p'), fails: having('f'), base: 'fail', outputs: {}, behaviours: [] };
}

function raceOf(rows: string[], more: Partial<Evidence> = {}): Evidence {
  return evidenceOf(
    IDS.map((id) => laneEvidence(id)),
    { base: 'passed', probes: rows.map(probe), ...more },
  );
}

const leadersOf = (evidence: Evidence): string =>
  decide(evidence)
    .lanes.flatMap(({ id, fit }) => (fit ? id : []))
    .join('');

test.each([
  ['one lane passes all', ['ppf', 'pfp'], 'A'],
  ['failures are not counted', ['pff', 'pff', 'fpf'], 'AB'],
  ['a probe that all fail separates nobody', ['fff', 'ppf'], 'AB'],
  ['a lane of which a probe says nothing is not beaten by it', ['p-f'], 'AB'],
  ['lanes that beat each other in a circle all stay', ['pf-', '-pf', 'f-p'], 'ABC'],
])('ranking by probes: %s', (_, rows, leaders) => {
  expect(leadersOf(raceOf(rows))).toBe(leaders);
});

test('whatever the probes show, some lane leads, and never one that a test put out', () => {
  const row = fc.string({ unit: fc.constantFrom('p', 'f', '-'), minLength: 3, maxLength: 3 });
  const failure = { lane: 'C', message: '', expected: null, actual: null };
  const contested = [
    { id: 't', test: 't', file: 't.js', code: null, author: 'A', passes: ['A', 'B'], fails: [failure] },
  ];
  fc.assert(
    fc.property(fc.array(row, { maxLength: 5 }), (rows) => {
      expect(leadersOf(raceOf(rows, { contested }))).toMatch(/^(A|B|AB)$/);
    }),
    { seed: 17 },
  );
});

test('probes read the same with CRLF, a BOM, a shebang and labelled comments', () => {
  const folder = folderWith({
    'Half.SH': '\uFEFF#!/bin/sh\r\n\r\n# Claim: 2.5 gives 3\r\n# Ground: the task\r\ntrue\r\n',
    'Outdated.txt': '- `a.test.js::old`\r\n\r\nother\r\n',
  });

  const { set, leftOut } = readProbes(folder);

  expect(leftOut).toEqual([]);
  expect(probesOf([set])).toMatchObject([
    { name: 'Half', claim: '2.5 gives 3', ground: 'the task', script: expect.not.stringMatching(/[\r\uFEFF]/) },
  ]);
  expect(outdatedIn([set])).toEqual(['a.test.js::old', 'other']);
});

test('a link, and whatever is past a limit, is left out and named', () => {
  const many = Array.from({ length: 31 }, (_, at) => [`p${at}.sh`, `echo ${at}`]);
  const folder = folderWith({ ...Object.fromEntries(many), 'big.txt': 'x'.repeat(65 * 1024) });
  symlinkSync(join(folderWith({ outside: 'text' }), 'outside'), join(folder, 'link.sh'));

  const { set, leftOut } = readProbes(folder);

  expect(Object.keys(set.files)).toHaveLength(30);
  expect(leftOut).toEqual([
    'probes/big.txt is larger than the limit of 64 KiB',
    'probes/link.sh is not a regular file',
    'probes/ has more than 30 probes',
  ]);
});

test.each([
  ['3 passed in 0.12s', '3 passed in 1.40s', true],
  ['✓ rounds (3 ms)', '✓ rounds (12 ms)', true],
  ['<Foo object at 0x7f3a2c10>', '<Foo object at 0x7f99ab20>', true],
  ['500ms', '501ms', false],
  ['90s', '91s', false],
  ['2.50', '2.51', false],
])('whether %j and %j are one behaviour: %j', (one, other, isSame) => {
  expect(behaviourOf({ exit: 0, output: one }) === behaviourOf({ exit: 0, output: other })).toBe(isSame);
});
