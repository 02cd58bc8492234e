import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { COHORT_ID, cohortDir } from '../cohort/id.ts';
import { type Manifest, treesOf } from '../cohort/manifest.ts';
import { parseManifest } from '../cohort/read-manifest.ts';
import { readJson, writeJson } from '../cohort/stored-file.ts';
import { zipStream } from '../cohort/write-zip.ts';
import { PACK, readCohortZip, TRAVELS } from '../cohort/zip.ts';
import { describeError, RefusedError, UsageError } from '../events/errors.ts';
import { type Chunks, replaceInStream, streamMasker } from '../process/mask-stream.ts';
import type { Config } from '../profiles/config/config.ts';
import { typedPath } from '../profiles/config/paths.ts';
import { writeStreamed } from '../workspace/disk/write-stream.ts';
import { filteredFileWarnings } from '../workspace/filtered-files.ts';
import { Project } from '../workspace/project.ts';
import { maskedTree } from '../workspace/store/masked-tree.ts';
import { maskedPatch } from '../workspace/store/patches.ts';
import { openVenue } from './open-venue.ts';
import type { Venue } from './venue.ts';

export class CohortExistsError extends RefusedError {
  readonly id: string;

  constructor(id: string) {
    super(`cohort ${id} is already here`, [`to replace it, first run \`chimera cohorts rm ${id}\``]);
    this.id = id;
  }
}

/** Checked before a race that ends in an export, so that a bad path costs nothing. */
export function assertExportable(typed: string): void {
  const zipPath = typedPath(typed);
  if (!existsSync(dirname(zipPath))) throw new UsageError(`cannot export to ${zipPath}: its folder does not exist`);
  if (existsSync(zipPath) && !/\.zip$/i.test(zipPath)) {
    throw new UsageError(`cannot export to ${zipPath}: it exists, and only a .zip file is replaced`);
  }
}

/**
 * Zips a cohort with the trees that landing it needs. Known secrets are masked, in those trees too. Gives warnings
 * about what the zip holds.
 */
export async function exportCohort(id: string, config: Config, zipPath: string): Promise<string[]> {
  assertExportable(zipPath);
  const venue = await openVenue(id, { config }, 'read');
  const { cohort, project } = venue;
  try {
    const laneTrees = cohort.lanes.flatMap(({ state }) => state.tree ?? []);
    const trees = [...new Set([...treesOf(cohort.manifest).values(), ...laneTrees])];
    const warnings = await filteredFileWarnings(project, trees);
    await writeStreamed(typedPath(zipPath), zipStream(filesOf(venue, trees)));
    return warnings;
  } finally {
    await cohort.unlock();
  }
}

async function* filesOf({ cohort, project, config }: Venue, trees: string[]): AsyncGenerator<[string, Chunks]> {
  const { store } = project;
  const masked = new Map<string, string>();
  for (const tree of trees) masked.set(tree, await maskedTree(store, tree, config));
  const mask = streamMasker(config.env, config.secretNames);
  const from = masked.get(cohort.manifest.base?.tree ?? '');
  const results = new Map(cohort.lanes.map(({ state, files }) => [basename(files.diff), masked.get(state.tree ?? '')]));

  for (const name of (await readdir(cohort.dir)).filter((name) => TRAVELS.test(name))) {
    const to = results.get(name);
    // A binary patch is compressed, so a secret in one is hidden only by making it again from the masked trees.
    if (from && to) yield [name, maskedPatch(store, { from, to }, config)];
    else yield [name, replaceInStream(mask(createReadStream(join(cohort.dir, name))), masked)];
  }
  if (masked.size > 0) yield [PACK, store.streamPack([...masked.values()])];
}

/** Adds an exported cohort to this machine, whole or not at all, and gives its id. */
export async function importCohort(zipPath: string, config: Config, projectDir = '.'): Promise<string> {
  const files = readCohortZip(typedPath(zipPath));
  const parent = join(config.storageRoot, 'cohorts');
  await mkdir(parent, { recursive: true });
  const draft = await mkdtemp(join(parent, '.import-'));
  try {
    for (const [name, bytes] of files) await writeFile(join(draft, name), bytes, { mode: 0o600 });
    const { manifest, isPython } = parseManifest(`the manifest in ${zipPath}`, readJson(join(draft, 'manifest.json')));
    const id = manifest.cohort_id;
    if (!COHORT_ID.test(id)) throw new UsageError(`cannot import ${zipPath}: its manifest has no valid cohort_id`);
    if (existsSync(cohortDir(config.storageRoot, id))) throw new CohortExistsError(id);
    if (!isPython) await settleIn(draft, manifest, await Project.open(projectDir, config.storageRoot));
    await rename(draft, cohortDir(config.storageRoot, id));
    return id;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function settleIn(draft: string, manifest: Manifest, { root, store }: Project): Promise<void> {
  const trees = treesOf(manifest);
  try {
    if (trees.size > 0) await store.unpack(join(draft, PACK));
    for (const tree of trees.values()) await store.list(tree);
  } catch (error) {
    throw new UsageError(`cannot import cohort ${manifest.cohort_id}: its ${PACK} is missing or damaged`, [
      describeError(error),
    ]);
  }
  for (const [name, tree] of trees) await store.pin(manifest.cohort_id, name, tree);
  await rm(join(draft, PACK), { force: true });
  writeJson(join(draft, 'manifest.json'), {
    ...manifest,
    source: root,
    imported: true,
    // An in-place race from elsewhere must not resume in the user's own folder, and a zip must not bring commands.
    isolation: manifest.isolation === 'inplace' ? 'worktree' : manifest.isolation,
    settings: { sealed: manifest.settings.sealed },
    lanes: manifest.lanes.map((lane) => ({ ...lane, ready: false })),
  });
}
