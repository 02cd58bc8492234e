import type { Audit } from '../audit/audit.ts';
import type { EvidenceContext } from '../context.ts';
import type { ContestedTest, Evidence, MatrixCell, Proof } from '../evidence.ts';
import { groupBy } from '../group-by.ts';
import { type CheckRun, testsOf } from '../run/check-run.ts';
import { excerpt, sampleOf, shortId } from '../sample.ts';
import { codeOf } from '../sides/test-source.ts';
import { labelOf } from '../test-result.ts';
import type { Column, CrossTest } from './column.ts';
import { crossNamedTests } from './named-tests.ts';
import { codeOfFiles, crossWholeFiles } from './whole-files.ts';

/** Tests that split the lanes in the same way say the same of them, so the verdict needs only some. */
const MAX_ALIKE = 20;

function isFlaky({ outcomes }: CrossTest): boolean {
  return outcomes.some(({ outcome }) => outcome === 'flaky');
}

function cellsOf({ author, tests }: Column, lanes: readonly string[]): MatrixCell[] {
  const steady = tests.filter((test) => !isFlaky(test));
  return lanes.map((source, index) => {
    const count = (outcome: string): number =>
      steady.filter(({ outcomes }) => outcomes[index]?.outcome === outcome).length;
    const [passed, failed, na] = [count('pass'), count('fail'), count('n/a') + count('excused')];
    const outcome = failed > 0 ? 'fail' : na > 0 || passed === 0 ? 'n/a' : 'pass';
    return { source, tests: author.result.id, outcome, passed, failed, na };
  });
}

/** The column's tests that say something: some rival does not pass them, or the base does not. */
async function tellingTests(
  { split }: EvidenceContext,
  { author, kind, tests }: Column,
  lanes: readonly string[],
): Promise<{ test: ContestedTest; failsOnBase: boolean }[]> {
  const isTelling = (test: CrossTest): boolean =>
    !isFlaky(test) && (test.failsOnBase || test.outcomes.some(({ outcome }) => outcome !== 'pass'));
  const alike = groupBy(tests.filter(isTelling), ({ outcomes, failsOnBase }) =>
    [failsOnBase, ...outcomes.map(({ outcome }) => outcome)].join(),
  );
  const kept = new Set([...alike.values()].flatMap((group) => group.slice(0, MAX_ALIKE)));
  const texts = await split.texts(author.result.tree, [...new Set([...kept].map(({ test }) => test.file))]);
  const siblings = groupBy(testsOf(author.run), ({ file }) => file);

  return tests
    .filter((test) => kept.has(test))
    .map(({ test, outcomes, failsOnBase }) => {
      const text = texts.get(test.file) ?? '';
      const code = kind === 'files' ? codeOfFiles(author) : codeOf(text, test, siblings.get(test.file) ?? []);
      const lanesWith = (outcome: string): string[] => lanes.filter((_, index) => outcomes[index]?.outcome === outcome);
      const [passes, excused] = [lanesWith('pass'), lanesWith('excused')];
      const fails = lanes.flatMap((lane, index) => {
        const result = outcomes[index];
        return result?.outcome === 'fail' ? [{ lane, ...result.failure }] : [];
      });
      // The same code may expect different things of two lanes, through a snapshot or a fixture.
      const expectations = [...new Set(fails.map(({ expected }) => expected))].sort();
      const id = shortId([test.id, code ?? text, expectations]);
      const described = { id, test: labelOf(test), file: test.file, code: excerpt(code) };
      return { test: { ...described, author: author.result.id, passes, fails, excused }, failsOnBase };
    });
}

/** Each contender's own tests, against every contender's source and the base's. */
export async function crossTests(
  context: EvidenceContext,
  base: CheckRun,
  contenders: readonly Audit[],
): Promise<Pick<Evidence, 'matrix' | 'contested' | 'proofs' | 'flaky'> & { columns: Column[] }> {
  const lanes = contenders.map(({ result }) => result.id);
  const columns = await Promise.all(
    contenders.map((author) =>
      (author.run.tests ? crossNamedTests : crossWholeFiles)({ context, base, author, contenders }),
    ),
  );
  const telling = (await Promise.all(columns.map((column) => tellingTests(context, column, lanes)))).flat();
  const flaky = columns.flatMap(({ tests }) => tests.filter(isFlaky).map(({ test }) => labelOf(test)));
  return {
    columns,
    matrix: columns.flatMap((column) => (lanes.length > 1 && column.tests.length > 0 ? cellsOf(column, lanes) : [])),
    contested: telling.map(({ test }) => test).filter(({ passes }) => passes.length < lanes.length),
    proofs: telling.flatMap(({ test: { id, passes }, failsOnBase }): Proof[] =>
      failsOnBase ? [{ id, kind: 'tests', passes }] : [],
    ),
    flaky: sampleOf([...new Set(flaky)].sort()),
  };
}
