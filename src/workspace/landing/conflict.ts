import { namePaths } from '../name-paths.ts';
import type { Project } from '../project.ts';
import { readCurrent } from '../rewrite/current.ts';
import { hasSameContent } from '../rewrite/plan.ts';
import { readRecord, tokensIn } from '../rewrite/records.ts';

const USERS = 'your own changes';

/** Says with whose changes a landing from `source` conflicts in each file: the user's, or another lane's landing. */
export async function describeConflict(project: Project, source: string, files: readonly string[]): Promise<string> {
  const current = await readCurrent(project, files);
  const authors = new Map(files.map((path) => [path, USERS]));
  for (const token of tokensIn(project.store.home)) {
    const record = await readRecord(project.store, 'undo', token);
    if (!record?.landed) continue;
    for (const { path, before, after } of record.plan.edits.filter((edit) => authors.has(edit.path))) {
      const isOwn = record.landed.source === source || hasSameContent(current(path), before);
      const landed = `the changes landed from ${record.description}`;
      authors.set(
        path,
        isOwn ? USERS : hasSameContent(current(path), after) ? landed : `${landed}, or your later ones,`,
      );
    }
  }
  const filesOf = (author: string): string[] => files.filter((path) => authors.get(path) === author);
  return [...new Set(authors.values())]
    .map((author) => `${author} conflict in ${namePaths(filesOf(author))}`)
    .join('; ');
}
