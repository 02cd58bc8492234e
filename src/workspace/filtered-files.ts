import { basename } from 'node:path';
import { writeFilesIn } from './disk/files.ts';
import { joinFields, splitFields } from './git/paths.ts';
import { git } from './git/run.ts';
import { namePaths } from './name-paths.ts';
import type { Project } from './project.ts';

/**
 * Git stores some files through a filter, such as git-crypt's or that of LFS. A snapshot has them as they are on
 * disk, so whoever shares these trees is warned, once for each filter.
 */
export async function filteredFileWarnings({ store, repository }: Project, trees: string[]): Promise<string[]> {
  const byFilter = new Map<string, Set<string>>();
  const ask = async (cwd: string, paths: string[]): Promise<void> => {
    const fields = splitFields(await git(['check-attr', '-z', '--stdin', 'filter'], { cwd, input: joinFields(paths) }));
    for (let at = 0; at < fields.length; at += 3) {
      const [path = '', , filter = ''] = fields.slice(at, at + 3);
      if (!/^(unspecified|unset|set)$/.test(filter))
        byFilter.set(filter, (byFilter.get(filter) ?? new Set()).add(path));
    }
  };
  const all = new Set<string>();
  for (const tree of trees) {
    const paths = await store.list(tree);
    for (const path of paths) all.add(path);
    // The tree's own rules count too: the project may have changed or gone since.
    const rules = await store.readAll(
      tree,
      paths.filter((path) => basename(path) === '.gitattributes'),
    );
    if (![...rules.values()].some((text) => text.includes('filter'))) continue;
    await store.home.withTemporaryFolder(async (cwd) => {
      await git(['init', '--quiet', '--template='], { cwd });
      writeFilesIn(cwd, Object.fromEntries(rules));
      await ask(cwd, paths);
    });
  }
  if (repository) await ask(repository.root, [...all]);
  return [...byFilter].map(
    ([filter, paths]) =>
      `git keeps these files encrypted or filtered (${filter}), and the export holds them as they are on your disk: ${namePaths([...paths].sort())}`,
  );
}
