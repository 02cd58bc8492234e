// A program written against commit 1fdb1bc keeps working: all that it offered is still there. More may be.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '#root';
import { folderWith, read } from '../kit/files.ts';
import { RELEASES } from './storage.ts';
import { observeSurface, type Surface } from './surface.ts';
import { createWorld } from './world.ts';

const RELEASE = join(RELEASES, '1fdb1bc');

/** What is left of `wanted` once `names` has been searched for it, in order. */
function notInOrder(wanted: string[], names: string[]): string[] {
  return names.reduce((left, name) => (name === left[0] ? left.slice(1) : left), wanted);
}

/** That an event had no id is nothing that a program could rely on. */
const isLack = (fact: string): boolean => fact.endsWith('has id: false');

test('commands, flags, routes, events, reports and cohort files have all that they had', async () => {
  const world = await createWorld();
  onTestFinished(world.model.close);
  const then: Surface = JSON.parse(read(RELEASE, 'surface.json'));

  const now = await observeSurface(world);

  for (const [subject, facts] of Object.entries(then.facts)) {
    const present = new Set(now.facts[subject]);
    expect
      .soft(
        facts.filter((fact) => !present.has(fact) && !isLack(fact)),
        `lost from ${subject}`,
      )
      .toEqual([]);
  }
  for (const [subject, names] of Object.entries(then.orders)) {
    const present = now.orders[subject] ?? [];
    expect.soft(notInOrder(names, present), `out of order in ${subject}: ${present.join(' ')}`).toEqual([]);
  }
});

test("the library's types take what they took, and give what they gave", async () => {
  const declarations = read(RELEASE, 'index.d.ts');
  const names = [...declarations.matchAll(/^export (?:declare \w+|\{ \w+ as) (\w+)/gm)].map(([, name]) => name);
  const app = folderWith({
    'then.d.mts': declarations,
    'now.d.mts': read(packageRoot, 'bin', 'index.d.ts'),
    'names.mts': `export type { ${[...new Set(names)].join(', ')} } from './now.mjs';`,
    'program.mts': read(import.meta.dirname, 'library-types.mts.txt'),
  });
  symlinkSync(join(packageRoot, 'node_modules'), join(app, 'node_modules'));

  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  const tsc = join(packageRoot, 'node_modules', '.bin', 'tsc');
  const { stdout, exitCode } = await execa(tsc, [...flags, 'names.mts', 'program.mts'], { cwd: app, reject: false });

  expect(names).toContain('Report');
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});
