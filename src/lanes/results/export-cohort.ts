import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { COHORT_ID } from '../../cohort/id.ts';
import { loadRace } from '../../cohort/load-race.ts';
import type { Manifest } from '../../cohort/manifest.ts';
import { COHORTS, cohortDir, laneFiles, manifestFile } from '../../cohort/race-files.ts';
import { parseManifest } from '../../cohort/read-manifest.ts';
import { type RaceState, treesOf } from '../../cohort/state/race-state.ts';
import { jsonText, readJson, writeJson } from '../../cohort/stored-file.ts';
import { zipStream } from '../../cohort/write-zip.ts';
import { EXPORTED_FILE, PACK, readCohortZip } from '../../cohort/zip.ts';
import { describeError, RefusedError, UsageError } from '../../events/errors.ts';
import { MASK } from '../../process/mask.ts';
import { type Chunks, replaceInStream, streamMasker } from '../../process/mask-stream.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { typedPath } from '../../profiles/config/paths.ts';
import { writeStreamed } from '../../workspace/disk/write-stream.ts';
import { filteredFileWarnings } from '../../workspace/filtered-files.ts';
import { namePaths } from '../../workspace/name-paths.ts';
import { Project } from '../../workspace/project.ts';
import { maskedTree } from '../../workspace/store/masked-tree.ts';
import { maskedPatch } from '../../workspace/store/patches.ts';
import { openProject, type RaceProject, restoreLostTrees } from '../race/context.ts';
import { openRace } from '../race/open-race.ts';

export class CohortExistsError extends RefusedError {
  readonly id: string;

  constructor(id: string) {
    super(`race ${id} is already here`, [`to replace it, first run \`chimera cohorts rm ${id}\``]);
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
  const { state, dir } = await openRace(id, { config });
  const located = await openProject(state, config);
  await restoreLostTrees(state, dir, located.project);
  const trees = [...new Set(treesOf(state).values())];
  const warnings = await filteredFileWarnings(located.project, trees);
  const { store } = located.project;
  const masked = new Map<string, string>();
  for (const tree of trees) masked.set(tree, await maskedTree(store, tree, located.config));
  await writeStreamed(typedPath(zipPath), zipStream(filesOf(state, dir, located, masked)));
  const altered = new Set((await Promise.all([...masked].map(([from, to]) => store.changedPaths(from, to)))).flat());
  if (altered.size === 0) return warnings;
  const paths = namePaths([...altered].sort());
  return [...warnings, `these files hold a secret's value, and the export has ${MASK} in its place: ${paths}`];
}

/** The journal stays behind. The manifest and the files beside it are enough to rebuild it, in any release. */
async function* filesOf(
  race: RaceState,
  dir: string,
  { project: { store }, config }: RaceProject,
  masked: Map<string, string>,
): AsyncGenerator<[string, Chunks]> {
  const from = masked.get(race.base?.tree ?? '');
  const results = new Map(race.lanes.map(({ id, state }) => [laneFiles(dir, id).diff, masked.get(state.tree ?? '')]));

  for (const name of (await readdir(dir)).filter((name) => EXPORTED_FILE.test(name))) {
    const to = results.get(join(dir, name));
    // A binary patch is compressed, so a secret in one is hidden only by making it again from the masked trees.
    if (from && to) yield [name, maskedPatch(store, { from, to }, config)];
    else yield [name, replaceInStream(maskedFile(join(dir, name), config), masked)];
  }
  if (masked.size > 0) yield [PACK, store.streamPack([...masked.values()])];
}

/** Masked again, since a secret may not have been known when the file was written. */
async function* maskedFile(path: string, config: Config): AsyncGenerator<Buffer> {
  const masker = new Masker(config);
  const asData = (text: string, indent?: number): Buffer => {
    try {
      const data = masker.data(
        JSON.parse(text, (key, value) => (key === 'settings' ? masker.data(value) : withoutLocal(key, value))),
      );
      return Buffer.from(`${JSON.stringify(data, null, indent)}\n`);
    } catch {
      return Buffer.from(`${masker.text(text)}\n`);
    }
  };
  if (path.endsWith('.json')) yield asData(await readFile(path, 'utf8'), 2);
  else if (!path.endsWith('.jsonl')) yield* streamMasker(config.env, config.secretNames)(createReadStream(path));
  else for await (const line of createInterface({ input: createReadStream(path) })) yield asData(line);
}

/** `masked` would have another machine put its own secrets into a worker's history. */
function withoutLocal(key: string, value: unknown): unknown {
  return key === 'masked' && Array.isArray(value) ? undefined : value;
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
    return jsonText(JSON.parse(new TextDecoder().decode(bytes), withoutLocal));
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
