import type { TestResult } from '../test-result.ts';

const COMMENT = /^[ \t]*(\/\/|#(?!\[)).*$|^[ \t]*\/\*[\s\S]*?\*\//gm;
const IMPORT = /^(import\s*[({][^)}]*[)}].*|(import|from|use)\b.*|(const|let|var) .*\brequire\(.*)$/gm;
const TOKEN = /[\p{L}\p{N}_$]+|[!<>=+*/%&|-]/gu;
const DECLARATION =
  /^[ \t]*(?:(?:await |t\.)?(?:it|test)\s*\(?\s*(["'`])(.+?)\1|(?:async )?def (test\w*)|func (Test\w+)|#\[(?:\w+::)?test\]\s*(?:#\[.*\]\s*)*(?:async )?fn (\w+))/gm;
const DECLARES = /\b(it|test|t|specify|describe|suite|context|def|func|fn|fun|void|function|class)\b/;

/** The lines of a file that do something, without comments and imports. It uses patterns that fit most languages, and no parser. */
export function codeLines(text: string): string[] {
  const lines = text.replace(COMMENT, '').replace(IMPORT, '').split('\n');
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Its words and operators, which a formatter leaves as they are. */
export function tokensOf(text: string): string[] {
  return codeLines(text).join('\n').match(TOKEN) ?? [];
}

export function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const item of whole) if (item === part[found]) found++;
  return found === part.length;
}

export function keepsEveryLine(before: string, after: string): boolean {
  return isSubsequence(codeLines(before), codeLines(after));
}

/** The titles of the tests that a file declares in any of the usual ways. */
export function declaredTests(text: string): string[] {
  return [...text.replace(COMMENT, '').matchAll(DECLARATION)].map((match) => match.slice(2).find(Boolean) ?? '');
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The line at `start`, and all that is indented below it. */
function blockAt(lines: readonly string[], start: number): string {
  const depth = indentOf(lines[start] ?? '');
  const isOutside = (line: string): boolean =>
    line.trim() !== '' && (indentOf(line) < depth || (indentOf(line) === depth && !/^\s*[)}\]{]/.test(line)));
  let end = start + 1;
  while (end < lines.length && !isOutside(lines[end] ?? '')) end++;
  return lines
    .slice(start, end)
    .map((line) => line.slice(Math.min(depth, indentOf(line))))
    .join('\n')
    .trimEnd();
}

/** The source of each test or suite called `title`, in the file's order. */
export function sourcesNamed(text: string, title: string): string[] {
  if (title === '' || !text.includes(title)) return [];
  const quoted = [`'${title}'`, `"${title}"`, `\`${title}\``];
  const declared = ['def', 'func', 'fn', 'fun', 'void', 'function', 'class'].map((word) => `${word} ${title}(`);
  const names = [...quoted, ...declared, `class ${title}:`];
  const lines = text.split(/\r?\n/);
  const naming = lines.flatMap((line, index) => (names.some((name) => line.includes(name)) ? [index] : []));
  const declaring = naming.filter((index) => DECLARES.test(lines[index] ?? ''));
  return (declaring.length > 0 ? declaring : naming).map((start) => blockAt(lines, start));
}

/** The source of the first test called `title`. */
export function sourceOfTest(text: string, title: string): string | null {
  return sourcesNamed(text, title)[0] ?? null;
}

/**
 * The source of `test` in `text`, where other tests may have its title. Its suites tell it from those of other suites,
 * and its place among `siblings`, the file's tests in the order that they ran, from those of its own. Null if in doubt.
 */
export function codeOf(text: string, test: TestResult, siblings: readonly TestResult[]): string | null {
  const inFile = sourcesNamed(text, test.title);
  if (inFile.length <= 1) return inFile[0] ?? null;
  const suites = test.name.split(/ > |::/).slice(0, -1);
  const inSuite = suites.reduce(
    (scope, suite) => sourcesNamed(scope, suite).map(withoutHead).join('\n') || scope,
    text,
  );
  const found = sourcesNamed(inSuite, test.title);
  if (found.length === 1) return found[0] ?? null;
  const namesakes = siblings.filter(({ name }) => name === test.name);
  const sameTitle = siblings.filter(({ title }) => title === test.title);
  const inOrder = [namesakes, sameTitle].find(({ length }) => length === found.length);
  return found[inOrder?.findIndex(({ id }) => id === test.id) ?? -1] ?? null;
}

function withoutHead(block: string): string {
  return block.slice(block.indexOf('\n') + 1);
}
