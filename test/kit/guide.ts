// docs/guide.md, followed in a real shell. Each `sh` block is typed, and each `text` block has to appear on the screen.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '#root';
import { folderWith, read } from './files.ts';
import { addRemote, type PullRequest, startGitHub } from './github.ts';
import { Terminal } from './terminal.ts';

const SOURCE = read(packageRoot, 'fixtures/guide/range.js');
const TESTS = read(packageRoot, 'fixtures/guide/range.test.js');
const COMMENT = 'Say why, with the RFC section';

const puts = (path: string, content: string) => ({ write: { path, content } });
const withTest = (name: string): string =>
  `${TESTS}\ntest('${name}', () => {\n  assert.deepEqual(parseRange('bytes=-500', 200), { start: 0, end: 199 });\n});\n`;
const CLAMPED = SOURCE.replace('size - Number(last);', 'Math.max(size - Number(last), 0);');
const RETURNS_EARLY = '  if (!first && Number(last) > size) return { start: 0, end: size - 1 };\n  const start';

function probe(claim: string, ground: string, size: number, wanted: string): string {
  const call = `import('./range.js').then((m) => console.log(JSON.stringify(m.parseRange('bytes=-500', ${size}))))`;
  return `# ${claim}\n# ${ground}\ngot=$(node -e "${call}")\necho "$got"\n[ "$got" = '${wanted}' ]\n`;
}

/** What the guide's agents do, for a stand-in or for a scripted model. */
export const GUIDE_STEPS = {
  claude: [
    puts('range.js', SOURCE.replace('  const start', RETURNS_EARLY)),
    puts('range.test.js', withTest('a suffix longer than the file')),
    { say: 'A long suffix now returns the whole file.' },
  ],
  codex: [
    puts('range.js', CLAMPED),
    puts('range.test.js', withTest('a long suffix')),
    { say: 'The start of a suffix range now stops at 0.' },
  ],
  examiner: [
    puts('probes/example.sh', probe('A long suffix gives the whole file.', 'The task.', 200, '{"start":0,"end":199}')),
    puts(
      'probes/empty-file.sh',
      probe('An empty file has no range.', '"null if the file has none of them"', 0, 'null'),
    ),
    { say: 'They differ on an empty file.' },
  ],
  comment: [
    puts(
      'range.js',
      CLAMPED.replace('  const start', '  // A suffix may be longer than the file (RFC 9110, 14.1.2).\n$&'),
    ),
    { say: 'The start of a suffix range now stops at 0, as RFC 9110 asks.' },
  ],
};

/** Which of those a task asks for. */
export const GUIDE_WORDS = { examiner: 'You are the examiner', comment: COMMENT };

/** The keys that the guide's prose asks for before each of its screens. */
const KEYS: Record<string, (screen: Terminal, repo: string) => unknown> = {
  examine: (screen) => screen.submit('/examine'),
  async probe(screen) {
    screen.press('ctrl+r');
    await screen.sees('range.js');
    screen.press('v');
  },
  async comment(screen) {
    screen.press('v');
    await screen.sees('Math.max');
    screen.press('m');
    await screen.sees('To B, on range.js');
    screen.submit(COMMENT);
    await screen.sees('send 1 comment');
    screen.press('M');
    await screen.sees('RFC 9110 asks', 'Winner: B', 'idle');
    screen.press('ctrl+r');
  },
  land: (screen) => screen.press('L'),
  async quit(screen, repo) {
    addRemote(repo);
    screen.press('escape');
    await screen.sees('Type the next task');
    screen.press('ctrl+d');
    await screen.sees(/^\$$/m);
  },
};

/** Figures, ids and the width of columns differ from run to run. */
const withoutFigures = (text: string): string =>
  text.replace(/\b[0-9a-f]{4,}\b|[$≥]*\d[\d.]*[ks]?|–/g, '').replace(/[\s─━]+/g, ' ');

/** A folder that is laid out as after `npm install -g` of this checkout. */
export function linkedInstall(): string {
  const prefix = folderWith();
  for (const folder of ['bin', 'lib/node_modules']) mkdirSync(join(prefix, folder), { recursive: true });
  symlinkSync(packageRoot, join(prefix, 'lib/node_modules/chimera-lanes'));
  symlinkSync(join(packageRoot, 'bin/chimera.js'), join(prefix, 'bin/chimera'));
  return prefix;
}

/** `prefix` is npm's. Gives the pull requests that were opened. */
export async function followGuide(prefix: string, userEnv: NodeJS.ProcessEnv): Promise<PullRequest[]> {
  const [{ pulls, env: github }, cwd] = [await startGitHub(), folderWith()];
  const git = { GIT_AUTHOR_NAME: 'User', GIT_COMMITTER_NAME: 'User', EMAIL: 'user@example.invalid' };
  const env = {
    ...userEnv,
    ...github,
    ...git,
    PS1: '$ ',
    npm_config_prefix: prefix,
    PATH: `${prefix}/bin:${userEnv.PATH}`,
  };
  const shell = new Terminal(['bash', '--norc'], { cwd, env, columns: 100, rows: 30 });
  const parts = read(packageRoot, 'docs/guide.md').matchAll(/```(sh|text)\n(.*?)```|<!-- keys: (\w+) -->/gs);
  try {
    for (const [, kind, block = '', keys = ''] of parts) {
      if (kind === 'sh') shell.submit(block.trim().replaceAll('\n', ' && '));
      else if (kind === 'text') await untilShown(shell, block);
      else await (KEYS[keys] ?? assert.fail(`no keys are named ${keys}`))(shell, join(cwd, 'range'));
    }
    return pulls;
  } finally {
    await shell.close();
  }
}

async function untilShown(shell: Terminal, block: string): Promise<void> {
  const pieces = block.split(/[\n…]/).map((piece) => withoutFigures(piece).trim());
  await shell.until(() => pieces.every((piece) => withoutFigures(shell.screen()).includes(piece)), `to show\n${block}`);
}
