import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { packageRoot } from '#root';
import type { Config } from '../../profiles/config/config.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { statOf } from '../../workspace/disk/files.ts';
import { toolCaches } from './caches.ts';
import { entriesOf, existing, existingIn } from './existing.ts';
import { keyPlaces } from './key-places.ts';

/** What a command may do at a real path and below it. Where no rule applies, it may read. */
export interface Rule {
  path: string;
  access: 'write' | 'read' | 'hide';
}

export interface Surroundings {
  root: string;
  /** The user's own folder. It is `root` when the turn is in place. */
  projectRoot: string;
  writable: readonly string[];
  readable: readonly string[];
  protectedNames: readonly string[];
  config: Config;
}

export function rulesOf(access: Rule['access'], paths: string[]): Rule[] {
  return paths.map((path) => ({ path, access }));
}

/** What no tool may read. The working folder stays open even inside a place that holds keys. */
export function readingRules({ root, projectRoot, config }: Surroundings): Rule[] {
  const userFiles = projectRoot === root ? [] : entriesOf(projectRoot).filter((entry) => !entry.isDirectory());
  const envFiles = userFiles.flatMap(({ name }) => (/^\.env(rc)?($|\.)/.test(name) ? join(projectRoot, name) : []));
  const hidden = [...keyPlaces(config), ...existing(envFiles)];
  return [...rulesOf('hide', hidden), { path: root, access: 'read' }];
}

/** The rules for one command, each outranking those before it. `region` is what it may write inside the root. */
export function commandRules(surroundings: Surroundings, region: string[]): Rule[] {
  const { root, projectRoot, writable, readable, protectedNames, config } = surroundings;
  const caches = toolCaches(config, root);
  const granted = existing(writable);
  // Any of these may lie inside a cache: npx installs Chimera itself in one.
  const installed = caches.some((cache) => isWithin(cache, packageRoot)) ? [packageRoot] : [];
  const builds = caches.flatMap((cache) => existingIn(cache, ['chimera']));
  const history = linkedGitFolder(projectRoot).filter((path) => !granted.some((folder) => isWithin(folder, path)));
  const rules = [
    ...rulesOf('write', caches),
    ...rulesOf('read', [
      ...existing([projectRoot, ...history, config.storageRoot, ...installed, ...readable]),
      ...builds,
    ]),
    ...readingRules(surroundings),
    ...rulesOf('write', [...granted, ...region]),
    ...rulesOf('read', [...existingIn(root, protectedNames), ...granted.flatMap(gitControls)]),
  ];
  return outermostFirst(rules.filter((rule) => rule.access === 'hide' || !uncoversKey(rule.path, rules, root)));
}

/** The rule that decides for `path`. `rules` are in the order of `outermostFirst`. */
export function ruleFor(path: string, rules: Rule[]): Rule | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path));
}

export function isHidden(path: string, rules: Rule[]): boolean {
  return ruleFor(path, rules)?.access === 'hide';
}

export function outermostFirst(rules: Rule[]): Rule[] {
  return rules.toSorted((a, b) => a.path.split(sep).length - b.path.split(sep).length);
}

/** In a turn whose folder is the home folder, neither a glob nor the rule for `.env` may uncover a key. */
function uncoversKey(path: string, rules: Rule[], root: string): boolean {
  return rules.some((rule) => rule.access === 'hide' && isWithin(rule.path, path) && !isWithin(rule.path, root));
}

/** Where the history of a linked worktree or a submodule is. It may lie in /tmp, which is otherwise out of sight. */
function linkedGitFolder(projectRoot: string): string[] {
  const file = join(projectRoot, '.git');
  const named = statOf(file)?.isFile() && /^gitdir: (.+)/.exec(readFileSync(file, 'utf8'))?.[1];
  return named ? [resolve(projectRoot, named)] : [];
}

/** The parts of a git folder that name programs, which the user's own git would run outside the sandbox. */
function gitControls(folder: string): string[] {
  if (existingIn(folder, ['HEAD', 'objects']).length < 2) return [];
  if (!statOf(join(folder, 'hooks'))) mkdirSync(join(folder, 'hooks'));
  const worktrees = entriesOf(join(folder, 'worktrees')).map(({ name }) => join('worktrees', name, 'commondir'));
  return existingIn(folder, ['config', 'hooks', ...worktrees]);
}
