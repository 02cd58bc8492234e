import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Base } from '../../src/workspace/base.ts';
import type { OpenTurn } from '../../src/workspace/in-place-turn.ts';
import { type Landing, type LandRequest, land } from '../../src/workspace/land.ts';
import { type Commit, type CommitRequest, commitToBranch } from '../../src/workspace/landing/branch.ts';
import { LaneFolder } from '../../src/workspace/lane-folder.ts';
import { Project } from '../../src/workspace/project.ts';
import { folderWith, writeFiles } from '../kit/files.ts';

export interface Start {
  project: Project;
  base: Base;
  storage: string;
  lane(name?: string, options?: { copy?: string[]; sealed?: boolean; tree?: string }): Promise<LaneFolder>;
}

/** The start of a race in `dir`: a snapshot, and lanes on demand. */
export async function startIn(dir: string, storage = folderWith()): Promise<Start> {
  const project = await Project.open(dir, storage);
  const base = await project.snapshot();
  return {
    project,
    base,
    storage,
    lane: (name = 'A', options = {}) =>
      LaneFolder.create(project, { path: join(storage, 'lanes', name), base, copy: [], ...options }),
  };
}

/** Lands a lane's files as they are now. */
export async function landLane(start: Start, lane: LaneFolder, options: Partial<LandRequest> = {}): Promise<Landing> {
  const request = { source: `race/${basename(lane.path)}`, base: start.base, ...options };
  return land(start.project, { tree: await lane.snapshot(), ...request });
}

export async function commitLane(
  start: Start,
  lane: LaneFolder,
  options: Partial<CommitRequest> & { branch: string },
): Promise<Commit> {
  return commitToBranch(start.project, {
    base: start.base,
    tree: await lane.snapshot(),
    message: 'Do the task',
    ...options,
  });
}

/** Every file, link and folder below `dir`, with its mode and exact bytes, whatever its name. `.git` is left out. */
export function everythingIn(dir: string, prefix = ''): Record<string, string> {
  const at = (path: string): Buffer => Buffer.concat([Buffer.from(`${dir}/`), Buffer.from(path, 'latin1')]);
  const describe = (path: string): [string, string][] => {
    const stats = lstatSync(at(path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isDirectory()) return [[`${path}/`, mode], ...Object.entries(everythingIn(dir, `${path}/`))];
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(at(path), 'latin1')}`]];
    return [[path, `${mode} ${readFileSync(at(path), 'latin1')}`]];
  };
  const names = readdirSync(at(prefix), 'latin1').filter((name) => name !== '.git');
  return Object.fromEntries(names.flatMap((name) => describe(prefix + name)));
}

/** Numbered lines, with some of them replaced. */
export function lines(replaced: Record<number, string> = {}, ending = '\n'): string {
  return Array.from({ length: 12 }, (_, at) => `${replaced[at + 1] ?? `line ${at + 1}`}${ending}`).join('');
}

export async function withEnvironment(added: Record<string, string>, work: () => Promise<unknown>): Promise<void> {
  const original = { ...process.env };
  Object.assign(process.env, added);
  try {
    await work();
  } finally {
    for (const name of Object.keys(added)) delete process.env[name];
    Object.assign(process.env, original);
  }
}

/** Writes files as the own loop's tools do, each reported to the turn. */
export async function toolWrites({ writes }: OpenTurn, dir: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await writes.file(join(dir, path), Buffer.from(text), async () => writeFiles(dir, { [path]: text }));
  }
}
