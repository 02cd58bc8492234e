// Moves what a release stored between a world and fixtures/releases/. Only paths change on the way.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { packageRoot } from '#root';
import { read, writeFiles } from '../kit/files.ts';
import type { World } from './world.ts';

export const RELEASES = join(packageRoot, 'fixtures', 'releases');
const EXAMPLE_HOME = '/home/example';

/** What a new world has of its own, and the caches that Chimera makes again. */
const LEFT_OUT =
  /(^|\/)\.git(\/|$)|config\.toml$|^(suite|go-on|\.cache)|^\.chimera\/projects\/\w+\/(?!project\.json|store\.git|undo)/;

type Rename = (text: string) => string;

/** Format 1 names a project's store and its memory by a hash of its path. `home` holds those stores. */
function renaming(home: string, from: string, to: string): Rename {
  const hash = (path: string): string => createHash('sha256').update(path).digest('hex').slice(0, 16);
  const stores = join(home, '.chimera', 'projects');
  const roots: string[] = readdirSync(stores).map((name) => JSON.parse(read(stores, name, 'project.json')).root);
  return (text) =>
    roots.reduce((all, root) => all.replaceAll(hash(root), hash(root.replace(from, to))), text.replaceAll(from, to));
}

export const toFixture = ({ user }: World): Rename => renaming(user.home, user.home, EXAMPLE_HOME);

export function fromFixture({ user }: World, release: string): Rename {
  return renaming(join(release, 'home'), EXAMPLE_HOME, user.home);
}

function renameIn(path: string, bytes: Uint8Array, rename: Rename): Uint8Array {
  if (!path.endsWith('.zip')) return Buffer.from(rename(Buffer.from(bytes).toString('latin1')), 'latin1');
  const entries = Object.entries(unzipSync(bytes)).map(([name, entry]) => [name, renameIn(name, entry, rename)]);
  return zipSync(Object.fromEntries(entries));
}

export function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(dir, path), { throwIfNoEntry: false })?.isFile())
    .sort();
}

function copy(from: string, to: string, rename: Rename, wanted: (path: string) => boolean = () => true): void {
  for (const path of filesIn(from).filter(wanted)) {
    writeFiles(to, { [rename(path)]: renameIn(path, readFileSync(join(from, path)), rename) });
  }
}

const folderOfAgent = ({ command }: World['agents']['up']): string => command.at(-1) ?? '';

export function saveStorage(world: World, release: string): void {
  const rename = toFixture(world);
  copy(world.user.home, join(release, 'home'), rename, (path) => !LEFT_OUT.test(path));
  for (const [name, agent] of Object.entries(world.agents)) {
    copy(folderOfAgent(agent), join(release, 'agents', name), rename, (path) => path.startsWith('session-'));
  }
}

export function restoreStorage(world: World, release: string): void {
  const rename = fromFixture(world, release);
  copy(join(release, 'home'), world.user.home, rename);
  for (const [name, agent] of Object.entries(world.agents)) {
    copy(join(release, 'agents', name), folderOfAgent(agent), rename);
  }
}
