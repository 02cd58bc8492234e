import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePath, encodePath } from '../../src/workspace/git/paths.ts';
import { beginTurn } from '../../src/workspace/in-place-turn.ts';
import { Project } from '../../src/workspace/project.ts';
import { undo } from '../../src/workspace/undo.ts';
import { folderWith } from '../kit/files.ts';
import { commit, git } from '../kit/repo.ts';
import { everythingIn, landLane, startIn } from './kit.ts';

// Names are bytes, written here as Latin-1. There are few, so that files, links and folders often swap places.
const NOT_UTF8 = process.platform === 'linux' ? ['caf\xe9'] : [];
const name = fc.constantFrom('a', 'b', '-x y', 'q"\'\\*', 'new\nline\t', '\xe6\x97\xa5', ':(top)', ...NOT_UTF8);
const content = fc.oneof(
  fc.constantFrom('', 'one\ntwo\n', 'one\r\ntwo\r\n', '$Id$ \xe9').map((text) => Buffer.from(text, 'latin1')),
  fc.uint8Array({ maxLength: 64 }),
);
const treeOf = (modes: number[]) =>
  fc.array(
    fc.record({
      path: fc.array(name, { minLength: 1, maxLength: 3 }),
      file: fc.oneof(
        { weight: 4, arbitrary: fc.record({ content, mode: fc.constantFrom(...modes) }) },
        fc.record({ link: fc.constantFrom('a', '../b', '/nowhere') }),
      ),
    }),
    { minLength: 3, maxLength: 10 },
  );

type Tree = ReturnType<typeof treeOf> extends fc.Arbitrary<infer T> ? T : never;

const at = (dir: string, path: string): Buffer => Buffer.from(`${dir}/${path}`, 'latin1');

/** Makes `dir` hold `tree` and no more. An entry that clashes with an earlier one is skipped. */
function lay(dir: string, tree: Tree): void {
  for (const old of readdirSync(dir, 'latin1')) if (!old.startsWith('.git')) rmSync(at(dir, old), { recursive: true });
  const taken: string[] = [];
  for (const { path: parts, file } of tree) {
    const path = `${parts.join('/')}/`;
    if (taken.some((other) => other.startsWith(path) || path.startsWith(other))) continue;
    taken.push(path);
    mkdirSync(at(dir, parts.slice(0, -1).join('/')), { recursive: true });
    const place = at(dir, parts.join('/'));
    if ('link' in file) symlinkSync(file.link, place);
    else {
      writeFileSync(place, file.content);
      chmodSync(place, file.mode);
    }
  }
}

/** In a lane, a link that leaves the project leads to a copy. */
function withLinksOutRedirected(files: Record<string, string>): Record<string, unknown> {
  const leaves = (path: string, file: string): boolean =>
    file === '-> /nowhere' || (file === '-> ../b' && !path.includes('/'));
  const redirected = expect.stringMatching(/^-> .*\/outside\//);
  return Object.fromEntries(
    Object.entries(files).map(([path, file]) => [path, leaves(path, file) ? redirected : file]),
  );
}

test('a landing gives the exact files of any lane, and its undo those from before', async () => {
  const tree = treeOf([0o644, 0o755]);
  const property = fc.asyncProperty(tree, tree, tree, async (shared, mine, theirs) => {
    const repo = folderWith({ '.gitattributes': '* text=auto ident\n' });
    git(repo, 'init', '-q');
    lay(repo, shared);
    commit(repo, {});
    lay(repo, [...mine, ...shared]);
    const before = everythingIn(repo);
    const start = await startIn(repo);
    const lane = await start.lane();
    expect(everythingIn(lane.path)).toEqual(withLinksOutRedirected(before));
    lay(lane.path, [...theirs, ...shared]);

    const { token } = await landLane(start, lane);
    expect(everythingIn(repo)).toEqual(everythingIn(lane.path));

    if (token) await undo(start.project);
    expect(everythingIn(repo)).toEqual(before);
  });
  await fc.assert(property, { numRuns: Number(process.env.CHIMERA_TEST_RUNS ?? 12) });
});

test('undo takes back any in-place turn, ignored files and permissions too', async () => {
  const tree = treeOf([0o644, 0o755, 0o600, 0o444, 0o664]);
  const property = fc.asyncProperty(tree, tree, tree, async (shared, mine, theirs) => {
    const dir = folderWith({ '.gitignore': 'b\n' });
    lay(dir, [...mine, ...shared]);
    const before = everythingIn(dir);
    const project = await Project.open(dir, folderWith());

    const turn = await beginTurn(project, 'a turn');
    lay(dir, [...theirs, ...shared]);
    if ((await turn.finish()).token) await undo(project);

    expect(everythingIn(dir)).toEqual(before);
  });
  await fc.assert(property, { numRuns: Number(process.env.CHIMERA_TEST_RUNS ?? 10) });
});

test('any file name survives being a string, in JSON too', () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.string({ unit: 'binary' })).map((value) => Buffer.from(value));
  fc.assert(
    fc.property(bytes, bytes, (folder, file) => {
      const path = Buffer.concat([folder, Buffer.from('/'), file]);
      expect(encodePath(JSON.parse(JSON.stringify(decodePath(path))))).toEqual(path);
      expect(decodePath(path)).toBe(`${decodePath(folder)}/${decodePath(file)}`);
    }),
  );
});

test('the changed paths of two trees are those that git names, in its order', async () => {
  const { store } = await Project.open(folderWith(), folderWith());
  const stored = (tree: Tree): Promise<string> => {
    const dir = folderWith();
    lay(dir, tree);
    return store.importFolder(dir);
  };
  await fc.assert(
    fc.asyncProperty(treeOf([0o644, 0o755]), treeOf([0o644, 0o755]), async (one, other) => {
      const [from, to] = [await stored(one), await stored(other)];
      expect(await store.changedPaths(from, to)).toEqual((await store.edits(from, to)).map(({ path }) => path));
    }),
    { numRuns: 20 },
  );
});
