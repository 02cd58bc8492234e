// Package managers write the project's absolute path into what they install. In a copy it must name the copy, or a
// lane would run, and test, the user's files.

import { join } from 'node:path';
import { escapeRegExp } from '../../process/escape-regexp.ts';
import { liesIn } from '../git/paths.ts';
import { realLocation } from './link-target.ts';

export interface Move {
  from: string;
  to: string;
}

/** The files by which an editable Python install finds its source. */
export const POINTS_AT_SOURCE = /(\.pth|\.egg-link|__editable__[^/]*\.py)$/;

/** Launchers, such as a virtual environment's scripts and pnpm's shims. */
const LAUNCHER = /\/\.?bin\/[^/]+$/;

const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV'];

function mentionOf(folder: string): RegExp {
  return new RegExp(`(?<![\\w./-])${escapeRegExp(folder)}(?![\\w.-])`, 'g');
}

export function namesFolder(text: string, folder: string): boolean {
  return mentionOf(folder).test(text);
}

export function mayNameProject(path: string): boolean {
  return POINTS_AT_SOURCE.test(path) || LAUNCHER.test(path);
}

/** `move`, after one for each of the `dependencies` that is a link: what is installed there names its real place. */
export function movesOf(move: Move, dependencies: readonly string[]): Move[] {
  const real = realLocation(move.from);
  const linked = dependencies
    .map((path) => ({ from: realLocation(join(move.from, path)), to: join(move.to, path) }))
    .filter(({ from }) => !liesIn(from, real) && !liesIn(real, from));
  return [...linked, move, ...(real === move.from ? [] : [{ from: real, to: move.to }])];
}

export function relocateText(text: string, moves: readonly Move[]): string {
  if (!moves.some(({ from }) => text.includes(from))) return text;
  // In one pass, because a lane may lie inside the folder that it is a copy of.
  const anyFolder = new RegExp(moves.map(({ from }) => mentionOf(from).source).join('|'), 'g');
  return text.replace(anyFolder, (folder) => moves.find(({ from }) => from === folder)?.to ?? folder);
}

/** The variables of `env` that lead into the project, such as an active virtual environment's, led into the copy. */
export function relocateEnvironment(env: NodeJS.ProcessEnv, moves: readonly Move[]): Record<string, string> {
  const moved = SEARCH_PATHS.map((name) => [name, relocateText(env[name] ?? '', moves)] as const);
  return Object.fromEntries(moved.filter(([name, value]) => value !== (env[name] ?? '')));
}
