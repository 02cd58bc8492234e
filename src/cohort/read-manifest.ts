import { basename } from 'node:path';
import { manifestFromPython } from './import/python.ts';
import { COHORT_FORMAT, type Manifest, manifestSchema } from './manifest.ts';
import { manifestFile } from './race-files.ts';
import { JOURNAL_FORMAT } from './state/race-event.ts';
import { assertKnownFormat, parseStored, readJson } from './stored-file.ts';

export function parseManifest(path: string, data: unknown): Manifest {
  if (!(data instanceof Object && 'format' in data)) return manifestFromPython(path, data);
  const manifest = parseStored(path, data, manifestSchema, COHORT_FORMAT);
  assertKnownFormat(`the journal beside ${path}`, manifest.journal?.format ?? 0, JOURNAL_FORMAT);
  return manifest;
}

export function readManifest(dir: string): Manifest {
  const path = manifestFile(dir);
  // The folder's name is the id, whatever the file says, so that nothing is ever looked for outside it.
  return { ...parseManifest(path, readJson(path)), cohort_id: basename(dir) };
}
