import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { isInPlace } from '../../cohort/state/race-state.ts';
import { UsageError } from '../../events/errors.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { openHiddenTests } from '../../verdict/hidden-tests.ts';
import type { Base } from '../../workspace/base.ts';
import type { RaceContext } from '../race/context.ts';

/** Where the hidden tests lie in the project, if they do. */
function placeInProject({ record, project }: RaceContext): string | null {
  const { hiddenTests } = record.state.settings;
  const real = hiddenTests && realpathSync(hiddenTests);
  return real && isWithin(project.root, real) ? relative(project.root, real) : null;
}

/** Throws a UsageError unless there are hidden tests that can be kept from the lanes and that something will run. */
export function assertHideable(context: RaceContext, hasCheck: boolean): void {
  const { settings, subdir } = context.record.state;
  if (!settings.hiddenTests) return;
  openHiddenTests(settings.hiddenTests, subdir);
  if (!hasCheck)
    throw new UsageError('hidden tests need a check to run them, and this race has none', [
      'give one with --check CMD',
    ]);
  const place = placeInProject(context);
  if (place === '' || (place !== null && isInPlace(context.record.state))) {
    throw new UsageError(`the lane would see the hidden tests in ${settings.hiddenTests}`, [
      'move them out of the project',
    ]);
  }
}

/** The base without hidden tests that lie in the project. Git's objects would hold them too, so the lanes get none. */
export async function hideTests(context: RaceContext, base: Base): Promise<Base> {
  const { store } = context.project;
  const place = placeInProject(context);
  if (place === null) return base;
  const hidden = (await store.list(base.tree)).filter((path) => path.startsWith(`${place}/`));
  if (hidden.length === 0) return base;
  const { record } = context;
  record.add({ type: 'configured', data: { settings: { ...record.state.settings, sealed: true } } });
  return {
    ...base,
    tree: await store.compose(
      base.tree,
      hidden.map((path) => ({ path, from: null })),
    ),
  };
}
