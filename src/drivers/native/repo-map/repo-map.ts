import { realpath } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { ImportResolver } from './imports.ts';
import { readSource, type SourceFile, sourceFiles } from './source-files.ts';

const DAMPING = 0.5;
const ROUNDS = 12;
const MAX_CHARS = 4000;
const MAX_SYMBOLS_A_FILE = 12;
const MAX_PARSED_FILES = 400;
const FILES_BETWEEN_PAUSES = 100;

/**
 * A line for each of the most imported files, with its top-level symbols. Empty when there are none.
 * Files are ranked first, so only those that reach the map are parsed.
 */
export async function repoMap(folder: string): Promise<string> {
  const root = await realpath(folder);
  const ranked = rankByImports(await importGraph(root));
  if (ranked.length === 0) return '';
  const { topLevelSymbols } = await import('./symbols.ts');

  let map = '';
  for (const file of ranked.slice(0, MAX_PARSED_FILES)) {
    const symbols = await topLevelSymbols(file.language.grammar, readSource(root, file));
    if (symbols.length === 0) continue;
    const shown = [...symbols.slice(0, MAX_SYMBOLS_A_FILE), ...(symbols.length > MAX_SYMBOLS_A_FILE ? ['…'] : [])];
    const line = `${file.path}: ${shown.join(', ')}\n`;
    if (map.length + line.length > MAX_CHARS) break;
    map += line;
  }
  return map.trimEnd();
}

async function importGraph(root: string): Promise<Map<SourceFile, SourceFile[]>> {
  const files = await sourceFiles(root);
  const resolver = new ImportResolver(files);
  const graph = new Map<SourceFile, SourceFile[]>();
  for (const file of files) {
    graph.set(file, resolver.importsOf(file, readSource(root, file)));
    // Other lanes are streaming meanwhile.
    if (graph.size % FILES_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return graph;
}

/**
 * PageRank: a file ranks higher when high-ranking files import it. Equal files keep their order. The damping is low,
 * or a small helper would outrank the much-imported module that is its only user.
 */
function rankByImports<File>(imports: Map<File, File[]>): File[] {
  const files = [...imports.keys()];
  let scores = new Map(files.map((file) => [file, 1]));
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Map(files.map((file) => [file, 1 - DAMPING]));
    for (const [file, targets] of imports) {
      const share = (DAMPING * (scores.get(file) ?? 0)) / targets.length;
      for (const target of targets) next.set(target, (next.get(target) ?? 0) + share);
    }
    scores = next;
  }
  return files.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
}
