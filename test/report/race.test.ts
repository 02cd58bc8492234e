import fc from 'fast-check';
import { marked } from 'marked';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { literal } from '../../src/events/markdown-text.ts';
import { raceHtml } from '../../src/report/html.ts';
import { raceMarkdown } from '../../src/report/markdown.ts';
import { patchText } from '../../src/report/race/patch-text.ts';
import { raceText } from '../../src/report/text.ts';
import { decide } from '../../src/verdict/decide.ts';
import { commit, git, repoWith } from '../kit/repo.ts';
import { disputedRace, evidenceOf, laneEvidence, laneReport, patchAdding } from '../kit/reports.ts';

const MARKUP =
  '<img src=x onerror=alert(1)> | [a](http://b.test) ```\n</details>\n# @team closes #1 \x1b]52;c;eA==\x07\u202e';
const patches = { A: patchAdding('Math.round(x)'), B: patchAdding('toEven(x)') };

test('a race as text', async () => {
  await expect(raceText(disputedRace())).toMatchFileSnapshot('race.txt');
});

test('a race as Markdown', async () => {
  await expect(raceMarkdown(disputedRace(), patches)).toMatchFileSnapshot('race-markdown.txt');
});

test('the text fits 80 columns and holds no escape code, whatever the agents wrote', () => {
  const lines = raceText(disputedRace(`${MARKUP}${'丸'.repeat(300)}`)).split('\n');

  expect(lines.filter((line) => stringWidth(line) > 80)).toEqual([]);
  expect(lines.join('')).not.toMatch(/[\x00-\x1f\u202e]/);
});

test('a tie between identical results is said once, with one to land and nothing to compare', () => {
  const evidence = decide(evidenceOf([laneEvidence('A'), laneEvidence('B', { tree: 'A' })]));
  const lanes = evidence.lanes.map((lane) => laneReport(lane.id, 'glm-5.2', 0.01, lane));

  const text = raceText({ ...disputedRace(), verdict: 'tie', winner: null, evidence, lanes });

  expect(text).toContain('Tie: A (glm-5.2) and B (glm-5.2)\nTheir results are identical. No test shows');
  expect(text.match(/^chimera \w+/gm)).toEqual(['chimera diff', 'chimera land']);
});

test('a win by default is called one, and a test in question is shown with the way to answer it', () => {
  const old = { id: 'c0de', test: 'old', file: 'a.test.js', code: 'old()', redOnBase: false, passes: [], fails: [] };
  const questioned = [{ ...old, changedBy: [{ lane: 'A', how: 'rewrote' as const }] }];
  const evidence = decide(evidenceOf([laneEvidence('A')], { questioned }));
  const report = { ...disputedRace(), winner: 'A', evidence, lanes: [laneReport('A', 'glm-5.2', 0.01)] };

  for (const shown of [raceText(report), raceMarkdown(report, {}), raceHtml(report, {})]) {
    expect(shown.replaceAll('\\', '')).toContain('Winner: A (glm-5.2) by default');
    expect(shown).toMatch(/Test in question.*old[\s\S]*A rewrote it/);
  }
  expect(raceText(report)).toContain('--right c0de');
});

test('a question gets its answer in full, and nothing to land', () => {
  const lanes = [laneReport('A', 'glm-5.2', 0.01, { answer: 'It is in\n  src/round.js', files: [], diff: null })];

  const text = raceText({ ...disputedRace(), verdict: 'unverified', winner: null, evidence: null, lanes });

  expect(text).toContain('\n\nIt is in\n  src/round.js\n\n');
  expect(text).not.toContain('chimera land');
});

test("an agent's words add no element to the page or to the Markdown", () => {
  const elements = (html: string): string[] => html.match(/<\/?\w+/g) ?? [];
  const render = (words: string): string[][] => {
    const args = [disputedRace(words), { A: patchAdding(words.replaceAll('\n', '\r')) }] as const;
    return [raceHtml(...args), marked.parse(raceMarkdown(...args), { async: false })].map(elements);
  };

  expect(render(MARKUP)).toEqual(render('plain'));
  expect(literal(MARKUP)).not.toMatch(/@team|#1|http:\/\//);
});

test('the page shows every task, and code as code with no backticks', () => {
  const lanes = [laneReport('A', 'glm-5.2', 0.01, { answer: 'Used `toEven`:\n```js\ntoEven(x)\n```\nDone.' })];

  const page = raceHtml({ ...disputedRace(), tasks: ['fix the rounding', 'continue'], lanes }, {});

  expect(page).toMatch(/fix the rounding.*continue.*<code>npm test<\/code>.*<code>toEven\(x\)/s);
  expect(page).not.toContain('`');
});

test('any line renders in Markdown as itself', () => {
  const piece = fc.constantFrom(...'\\`*_~[]()<>|&$#!-+=.:@ a1', '&amp;', 'www.a.test', 'a@b.test', '://');
  const entities: Record<string, string> = { lt: '<', gt: '>', amp: '&' };
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      const rendered = marked.parse(literal(text), { async: false }).replace(/^<p>|<\/p>\n$|\u2060/g, '');
      expect(rendered.replace(/&(\w+);/g, (_, name) => entities[name] ?? '')).toBe(text.replace(/ +/g, ' ').trim());
    }),
    { numRuns: 1000 },
  );
});

test('huge diffs are cut to what a pull request takes, and the cut is stated', () => {
  const huge = patchAdding(...Array.from({ length: 50_000 }, (_, line) => `line ${line}`));

  const markdown = raceMarkdown(disputedRace(), { A: huge, B: huge });

  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown.match(/^\d+ more lines: `chimera diff/gm)).toHaveLength(2);
  expect(raceHtml(disputedRace(), { A: huge })).toMatch(/\d+ more lines/);
});

test("git's patches split into files, whatever their names and lines", () => {
  const repo = repoWith({ 'old.txt': 'same\n', 'a b/c.sql': '-- comment\n' });
  git(repo, 'mv', 'old.txt', 'new.txt');
  commit(repo, { 'a b/c.sql': 'x\rdiff --git a/y b/y\n', 'logo.png': Buffer.from([0, 1, 2]) });

  expect(patchText(`${git(repo, 'diff', '--binary', 'HEAD~')}\n`)).toMatchObject([
    { name: 'a b/c.sql', lines: ['@@ -1 +1 @@', '--- comment', '+x\rdiff --git a/y b/y'] },
    { name: 'logo.png', lines: ['new file', 'binary'] },
    { name: 'new.txt', lines: ['renamed from old.txt'] },
  ]);
});

test("every form asks the examiner's question, and takes what a probe printed as text", () => {
  const options = [
    { id: 'aa11', lanes: ['A'], output: '-3' },
    { id: 'bb22', lanes: ['B', 'C'], output: '```\n<img src=x>' },
  ];
  const choice = { id: 'c0de', name: 'half', claim: 'rounds <b>-2.5', ground: '', script: '', base: '', options };
  const race = disputedRace();
  const report = { ...race, evidence: race.evidence && { ...race.evidence, choice } };

  for (const shown of [raceHtml(report, {}), marked.parse(raceMarkdown(report, {}), { async: false })]) {
    expect(shown).toMatch(/Which behaviour do you want\?.*rounds &lt;b.*base.*no output.*aa11 A.*-3.*bb22 B, C/s);
    expect(shown).toContain(`<code>chimera verdict ${race.id} --right OPTION</code>`);
    expect(shown).not.toMatch(/<img|<b>/);
  }
  expect(raceText(report)).toMatch(/Which behaviour do you want\?.*aa11 A +-3/s);
});

test('a follow-up does not take the place of the first task', () => {
  const report = { ...disputedRace(), task: 'continue', tasks: ['fix the rounding', 'and test it', 'continue'] };

  expect(raceText(report)).toMatch(/^Race \S+ fix the rounding\nLatest message: continue\n/);
  expect(raceMarkdown(report, {})).toContain('> fix the rounding\n\n> Latest message: continue\n');
});

test("a lane's endless question leaves the Markdown short enough for a pull request", () => {
  const lanes = [laneReport('A', 'glm-5.2', 0.01, { question: 'Which one? '.repeat(10_000) })];

  expect(raceMarkdown({ ...disputedRace(), lanes }, {}).length).toBeLessThan(65_536);
});
