import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { packageRoot } from '#root';
import { pathsInPatch } from '../../src/cohort/import/python.ts';
import { laneFiles } from '../../src/cohort/race-files.ts';
import { parseManifest } from '../../src/cohort/read-manifest.ts';
import { readCohortZip } from '../../src/cohort/zip.ts';
import { valueAt } from '../../src/profiles/config/toml-line.ts';
import { unlessRefused } from '../kit/config.ts';
import { folderWith, read, writeFiles } from '../kit/files.ts';
import { git, repoWith } from '../kit/repo.ts';

function keyPathsOf(value: unknown): string[][] {
  const entries = value instanceof Object ? Object.entries(value) : [];
  return entries.flatMap(([key, inner]) => [[key], ...keyPathsOf(inner).map((path) => [key, ...path])]);
}

test.each(['python/20260714-093012-7c1e', 'format-1/cohorts/20261226-044008-98e0'])(
  'the manifest of %s, with any one value changed, is read or refused',
  (dir) => {
    const text = read(packageRoot, 'fixtures', 'cohorts', dir, 'manifest.json');
    fc.assert(
      fc.property(fc.constantFrom(...keyPathsOf(JSON.parse(text))), fc.jsonValue({ maxDepth: 1 }), (keys, value) => {
        const data = JSON.parse(text);
        Object.assign(valueAt(data, keys.slice(0, -1)) as object, { [keys.at(-1) ?? '']: value });

        const manifest = unlessRefused(() => parseManifest('manifest.json', data));

        for (const lane of manifest?.lanes ?? []) expect(lane.lane_id).toMatch(/^[A-Z]\d*$/);
      }),
      { numRuns: 300 },
    );
  },
);

test("a zip with any names, damaged anywhere, gives only a cohort's own files or is refused", () => {
  const path = join(folderWith(), 'cohort.zip');
  const name = fc.string({ unit: fc.constantFrom('..', '/', '\\', 'lock', 'lane-A', '.diff', '\n'), minLength: 1 });
  fc.assert(
    fc.property(fc.array(name, { maxLength: 3 }), fc.nat(), fc.nat(255), (names, at, byte) => {
      const zip = zipSync(Object.fromEntries(['manifest.json', ...names].map((each) => [each, Buffer.from('{}')])));
      zip[at % zip.length] = byte;
      writeFileSync(path, zip);

      const files = unlessRefused(() => readCohortZip(path));

      for (const found of files?.keys() ?? []) expect(found).toMatch(/^(manifest\.json|lane-[A-Z]\.diff)$/);
    }),
    { numRuns: 300 },
  );
});

test("the files of a Python lane's diff are found, whatever their names and contents", () => {
  const repo = repoWith();
  const dir = folderWith();
  const files = laneFiles(dir, 'A');
  const name = fc.string({ unit: fc.constantFrom(...'ab "\té'), maxLength: 4 }).map((middle) => `f${middle}.x`);
  const content = fc.constantFrom('', '\0binary', 'text\n', '-- a/x\n++ b/x');
  fc.assert(
    fc.property(fc.dictionary(name, content, { minKeys: 1, maxKeys: 4 }), (added) => {
      writeFiles(repo, added);
      git(repo, 'add', '-A');
      git(repo, 'diff', '--cached', `--output=${files.diff}`);
      git(repo, 'reset', '-q', '--hard');

      expect(pathsInPatch(dir, 'A')).toEqual(Object.keys(added).sort());
    }),
    { numRuns: 20 },
  );
});
