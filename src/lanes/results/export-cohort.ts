import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { laneFiles } from '../../cohort/race-files.ts';
import { type RaceState, treesOf } from '../../cohort/state/race-state.ts';
import { zipStream } from '../../cohort/write-zip.ts';
import { EXPORTED_FILE, PACK } from '../../cohort/zip.ts';
import { UsageError } from '../../events/errors.ts';
import { MASK } from '../../process/mask.ts';
import { type Chunks, replaceInStream, streamMasker } from '../../process/mask-stream.ts';
import { Masker } from '../../process/masker.ts';
import type { Config } from '../../profiles/config/config.ts';
import { typedPath } from '../../profiles/config/paths.ts';
import { writeStreamed } from '../../workspace/disk/write-stream.ts';
import { filteredFileWarnings } from '../../workspace/filtered-files.ts';
import { namePaths } from '../../workspace/name-paths.ts';
import { maskedTree } from '../../workspace/store/masked-tree.ts';
import { maskedPatch } from '../../workspace/store/patches.ts';
import { openProject, type RaceProject, restoreLostTrees } from '../race/context.ts';
import { openRace } from '../race/open-race.ts';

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
        JSON.parse(text, (key, value) => (key === 'settings' ? masker.data(value) : dropMaskedNames(key, value))),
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
export function dropMaskedNames(key: string, value: unknown): unknown {
  return key === 'masked' && Array.isArray(value) ? undefined : value;
}
