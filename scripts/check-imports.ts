// Fails when a folder of src/ imports from one that comes later in LAYERS or from one beside it, when a view
// reaches past the race's client, and when files import each other in a cycle. An import of types alone counts.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

const LAYERS = [
  ['events'],
  ['process'],
  ['profiles'],
  ['workspace'],
  ['guard'],
  ['drivers'],
  ['verdict'],
  ['cohort'],
  ['lanes'],
  ['bench', 'demo'],
  ['report'],
  ['tui', 'server', 'mcp'],
  ['web'],
  ['cli'],
  ['index.ts'],
  ['entries.ts'],
];
const VIEWS = ['report', 'tui', 'server', 'mcp', 'web', 'cli', 'bench', 'demo', 'index.ts'];
/**
 * All that a view may import of `lanes` and `cohort`: the client and the ways to get one, the state and its events,
 * and what is done to stored races from outside.
 */
const OPEN_TO_VIEWS = [
  /^lanes\/race\/(attachments|client|command|conversations|find-race|open-race|options|released-events|run-race|task)\.ts$/,
  /^lanes\/race\/process\/notify\.ts$/,
  /^lanes\/lane\/worker-choice\.ts$/,
  /^lanes\/results\/(export-cohort|import-cohort|disk-use|patched-files|removal|report|take-back)\.ts$/,
  /^cohort\/(state\/.*|id\.ts|interrupted\.ts|listing\.ts|race-files\.ts|stored-file\.ts)$/,
];
const RELATIVE_IMPORT = /(?:from|import)\s*\(?\s*'(\.[^']*)'/g;

const source = process.argv[2] ?? 'src';
const folderOf = (file: string): string => relative(source, file).split(sep)[0] ?? '';
const depthOf = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));

const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => join(source, name))
  .sort();
const imports = new Map(files.map((file) => [file, importsOf(file)]));

function importsOf(file: string): Set<string> {
  const matches = [...readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)];
  return new Set(matches.map(([, specifier = '']) => join(dirname(file), specifier)));
}

function layerFaults(file: string): string[] {
  const own = folderOf(file);
  if (depthOf(own) < 0) return [`${file}: ${own} is not a layer; add it to scripts/check-imports.ts`];
  return [...(imports.get(file) ?? [])]
    .map(folderOf)
    .filter((other) => other !== own && depthOf(other) >= depthOf(own))
    .map((other) => `${file}: ${own} may not import from ${other}`);
}

function viewFaults(file: string): string[] {
  return [...(VIEWS.includes(folderOf(file)) ? (imports.get(file) ?? []) : [])]
    .map((imported) => relative(source, imported))
    .filter((name) => /^(lanes|cohort)\//.test(name) && !OPEN_TO_VIEWS.some((open) => open.test(name)))
    .map((name) => `${file}: a view may not reach past RaceClient to ${name}`);
}

/** A depth-first search. Each import that leads back to a file on the current path closes one cycle. */
function cycleFaults(): string[] {
  const faults: string[] = [];
  const seen = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) faults.push(`import cycle: ${[...path.slice(path.indexOf(file)), file].join(' → ')}`);
    if (seen.has(file)) return;
    seen.add(file);
    for (const imported of imports.get(file) ?? []) visit(imported, [...path, file]);
  };
  for (const file of files) visit(file, []);
  return faults;
}

const faults = [...files.flatMap(layerFaults), ...files.flatMap(viewFaults), ...cycleFaults()];
console.log(faults.length > 0 ? faults.join('\n') : `Imports point one way in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
