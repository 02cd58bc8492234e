// Which files of a folder belong in a snapshot.
import { basename, join, relative } from 'node:path';
import { FolderView } from '../disk/folder-view.ts';
import { childOf, decodePath, joinFields, liesIn, patternFor, splitFields } from '../git/paths.ts';
import { excludeFiles, findRepository, type Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import type { StoreGit } from '../store/store-git.ts';
import { USUALLY_IGNORED } from './folder-names.ts';

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
const CANNOT_OPEN = /^warning: could not open directory '(.+)\/': Permission denied$/gm;

export interface Listing {
  files: string[];
  /** The repositories inside the folder, innermost first. */
  nested: string[];
}

/** The ignore rules of a repository as options of `ls-files`. Outside git, the usual names stand in for them. */
export function ignoreRules(repository: Repository | null): string[] {
  const usual = repository ? [] : USUALLY_IGNORED.map((pattern) => `--exclude=${pattern}`);
  const files = excludeFiles(repository).map((file) => `--exclude-from=${file}`);
  return ['--exclude-per-directory=.gitignore', ...files, ...usual];
}

/** Asks git about a folder as if nothing in it were tracked. A repository inside it is listed as `name/`. */
export async function lookThrough(store: StoreGit, folder: string, options: string[]): Promise<string[]> {
  const index = store.home.path('no-index');
  return splitFields(await store.git(['ls-files', '-z', '--others', ...options], { folder, index }));
}

/** The user's files: what git tracks and what it does not ignore, in nested repositories too, each by its own rules. */
export async function listFolder(store: StoreGit, folder: string, repository: Repository | null): Promise<Listing> {
  const storage = relative(folder, store.home.storageRoot);
  const notStorage = liesIn(store.home.storageRoot, folder) ? [`--exclude=${patternFor(storage)}`] : [];
  const [found, tracked] = await Promise.all([
    lookThrough(store, folder, [...ignoreRules(repository), ...notStorage]),
    repository ? git(['ls-files', '-z'], { cwd: folder }).then(splitFields) : [],
  ]);
  return assemble(folder, found, tracked, async (path) => {
    const inner = await findRepository(join(folder, path));
    return listFolder(store, join(folder, path), inner?.root === join(folder, path) ? inner : null);
  });
}

/**
 * The files of a folder that an agent has worked in: those of `tracked` that are still there, and new ones that
 * `rules` do not ignore. No repository in the folder is asked, because the agent may have changed or removed it. The
 * .gitignore files above a repository hold inside it too, unless it is one of `usersNested`.
 */
export async function listWorked(
  store: StoreGit,
  folder: string,
  rules: string[],
  tracked: string[],
  usersNested: readonly string[] = [],
): Promise<Listing & { unreadable: string[] }> {
  const { found, entered, unreadable } = await lookIntoRepositories(store, folder, rules, usersNested);
  const { files, nested } = await assemble(folder, found, tracked, async (path) => {
    const within = usersNested.filter((other) => liesIn(other, path)).map((other) => other.slice(path.length + 1));
    const inner = await listWorked(store, join(folder, path), rules, [], within);
    unreadable.push(...inner.unreadable.map((name) => childOf(path, name)));
    return inner;
  });
  return { files, nested: [...nested, ...entered.reverse()], unreadable };
}

/** Like `lookThrough`, but takes each repository that is not in `except` for an ordinary folder. */
function lookIntoRepositories(
  store: StoreGit,
  folder: string,
  rules: string[],
  except: readonly string[],
): Promise<{ found: string[]; entered: string[]; unreadable: string[] }> {
  return store.home.withTemporaryFolder(async (temporary) => {
    const entered: string[] = [];
    let unreadable: string[] = [];
    const onWarnings = (text: Buffer): void => {
      unreadable = [...decodePath(text).matchAll(CANNOT_OPEN)].map(([, path = '']) => path);
    };
    const place = { folder, index: join(temporary, 'index') };
    for (;;) {
      const found = splitFields(await store.git(['ls-files', '-z', '--others', ...rules], { ...place, onWarnings }));
      const repositories = found.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
      const next = repositories.filter((path) => !except.includes(path) && !entered.includes(path));
      if (next.length === 0) return { found, entered, unreadable };
      entered.push(...next);
      // Git enters a repository as it does any folder once the index has a file in it.
      const input = joinFields(next.map((path) => `100644 ${EMPTY_BLOB}\t${path}/${basename(temporary)}`));
      await store.git(['update-index', '-z', '--index-info'], { ...place, input });
    }
  });
}

async function assemble(
  folder: string,
  found: string[],
  tracked: string[],
  listNested: (path: string) => Promise<Listing>,
): Promise<Listing> {
  const files = new Set(found.filter((path) => !path.endsWith('/')));
  const repositories = new Set(found.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)));
  const view = new FolderView(folder);
  for (const path of tracked) {
    if (files.has(path)) continue;
    if (view.hasFile(path)) files.add(path);
    else if (view.kindOf(`${path}/.git`)) repositories.add(path);
  }
  const nested: string[] = [];
  for (const path of repositories) {
    const inner = await listNested(path);
    for (const file of inner.files) files.add(childOf(path, file));
    nested.push(...inner.nested.map((name) => childOf(path, name)), path);
  }
  return { files: [...files], nested };
}
