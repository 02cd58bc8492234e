import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { COHORT_ID } from '../../cohort/id.ts';
import { loadRace } from '../../cohort/load-race.ts';
import type { Manifest } from '../../cohort/manifest.ts';
import { COHORTS, cohortDir, manifestFile } from '../../cohort/race-files.ts';
import { parseManifest } from '../../cohort/read-manifest.ts';
import { type RaceState, treesOf } from '../../cohort/state/race-state.ts';
import { jsonText, readJson, writeJson } from '../../cohort/stored-file.ts';
import { PACK, readCohortZip } from '../../cohort/zip.ts';
import { describeError, RefusedError, UsageError } from '../../events/errors.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { typedPath } from '../../profiles/config/paths.ts';
import { Project } from '../../workspace/project.ts';

import { dropMaskedNames } from './export-cohort.ts';

export class CohortExistsError extends RefusedError {
  constructor(id: string) {
    super(`race ${id} is already here`, [`to replace it, first run \`chimera cohorts rm ${id}\``]);
  }
}

/** Adds an exported cohort to this machine, whole or not at all, and gives its id. */
export async function importCohort(zipPath: string, config: Config, projectDir = '.'): Promise<string> {
  const files = readCohortZip(typedPath(zipPath));
  const parent = join(config.storageRoot, COHORTS);
  await mkdir(parent, { recursive: true });
  const draft = await mkdtemp(join(parent, '.import-'));
  try {
    for (const [name, bytes] of files) {
      await writeFile(join(draft, name), name.endsWith('.history.json') ? importedHistory(bytes) : bytes, {
        mode: 0o600,
      });
    }
    const { journal: _left, ...manifest } = parseManifest(`the manifest in ${zipPath}`, readJson(manifestFile(draft)));
    const id = manifest.cohort_id;
    if (!COHORT_ID.test(id)) throw new UsageError(`cannot import ${zipPath}: its manifest has no valid cohort_id`);
    if (existsSync(cohortDir(config.storageRoot, id))) throw new CohortExistsError(id);
    const project = await Project.open(projectDir, config.storageRoot);
    writeJson(manifestFile(draft), asImported(manifest, project));
    await storeTrees(draft, id, (await loadRace(draft, new Masker(config))).state, project);
    await rename(draft, cohortDir(config.storageRoot, id));
    return id;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

function importedHistory(bytes: Uint8Array): string {
  try {
    return jsonText(JSON.parse(new TextDecoder().decode(bytes), dropMaskedNames));
  } catch (error) {
    throw new UsageError(`cannot import a lane's history: ${describeError(error)}`);
  }
}

function asImported(manifest: Manifest, { root }: Project): Manifest {
  return {
    ...manifest,
    // Without a base, the source is all that is known of where the patches belong.
    source: manifest.base ? root : manifest.source,
    imported: true,
    phase: 'idle',
    // An in-place race from elsewhere must not resume in the user's own folder, and a zip must not bring commands.
    isolation: manifest.isolation === 'inplace' ? 'worktree' : manifest.isolation,
    settings: { sealed: manifest.settings.sealed },
    lanes: manifest.lanes.map((lane) => ({ ...lane, ready: false })),
  };
}

async function storeTrees(draft: string, id: string, race: RaceState, { store }: Project): Promise<void> {
  const trees = treesOf(race);
  try {
    if (trees.size > 0) await store.unpack(join(draft, PACK));
    for (const tree of trees.values()) await store.list(tree);
  } catch (error) {
    throw new UsageError(`cannot import race ${id}: its ${PACK} is missing or damaged`, [describeError(error)]);
  }
  for (const [name, tree] of trees) await store.pin(id, name, tree);
  await rm(join(draft, PACK), { force: true });
}
