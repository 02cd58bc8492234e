import type { GitOptions } from '../git/run.ts';
import type { Home } from './home.ts';

export interface StoreOptions extends Omit<GitOptions, 'cwd'> {
  /** The working tree. */
  folder?: string;
  index?: string;
}

/** What the code below `Store` needs of it. That code cannot import `Store`, which imports it. */
export interface StoreGit {
  readonly home: Home;
  git(args: string[], options?: StoreOptions): Promise<Buffer>;
  list(tree: string): Promise<string[]>;
  isSound(file: string): Promise<boolean>;
}
