import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { Guards } from '../guards.ts';
import { DEFAULT_TIMEOUT_S } from './commands.ts';
import type { ToolContext } from './tool.ts';

/** The arguments that say which files `search` and `list_files` look at. */
export const scopeInput = z.object({
  path: z.string().default('.'),
  glob: z.string().optional().describe('Such as *.ts or src/**/*.{js,jsx}'),
  ignored: z.boolean().default(false).describe('Also files that git ignores'),
});

const MAX_OUTPUT_CHARS = 16 * 2 ** 20;
const MAX_FILES = 1000;

/** The files at a path that fit a glob, as git finds them inside a repository or out. */
export class SearchScope {
  readonly #context: ToolContext;
  readonly #folder: string;
  readonly #selection: string[];
  readonly #fits: (file: string) => boolean;

  constructor({ path, glob, ignored }: z.infer<typeof scopeInput>, context: ToolContext) {
    const target = context.guards.readable(path);
    const isFolder = statSync(target).isDirectory();
    this.#context = context;
    this.#folder = isFolder ? target : dirname(target);
    this.#selection = isFolder
      ? [...(ignored ? [] : ['--exclude-standard']), '--', '.']
      : ['--', `:(literal)${basename(target)}`];
    this.#fits = glob ? picomatch(glob, { dot: true, basename: !glob.includes('/') }) : () => true;
  }

  /** Git runs programs that a repository's config names, so even these calls go through the sandbox. */
  git(args: string[]): ReturnType<Guards['run']> {
    const argv = ['git', '-c', 'core.fsmonitor=false', ...args, ...this.#selection];
    return this.#context.guards.run(argv, {
      cwd: this.#folder,
      timeoutS: DEFAULT_TIMEOUT_S,
      maxOutput: MAX_OUTPUT_CHARS,
      quotesFiles: true,
    });
  }

  /**
   * Those of the files that git reported which fit the glob, exist and may be read, with the names by which the model
   * knows them. Of too many, the ones nearest the top are kept, and `more` is a line that says so.
   */
  select(files: Iterable<string>): { names: Map<string, string>; more: string[] } {
    const { settings, guards } = this.#context;
    const prefix = relative(settings.workdir, this.#folder);
    const nameOf = (file: string): string => join(/^\.\.(\/|$)/.test(prefix) ? this.#folder : prefix, file);
    const fitting = [...new Set(files)].filter((file) => file && (this.#fits(file) || this.#fits(nameOf(file))));
    const kept = fitting
      .map((file) => ({ file, depth: file.split('/').length, path: `${this.#folder}/${file}` }))
      .sort((a, b) => a.depth - b.depth)
      .slice(0, MAX_FILES)
      .filter(({ path }) => existsSync(path) && guards.mayRead(path));
    const leftOut = fitting.length - MAX_FILES;
    return {
      names: new Map(kept.map(({ file }) => [file, nameOf(file)])),
      more: leftOut > 0 ? [`[${leftOut} more files are left out; narrow the path or the glob]`] : [],
    };
  }
}

/** `git grep` on the files as they are, whatever the index or the user's config says. */
export const GREP = ['grep', '--no-index', '--no-color', '--no-full-name', '--no-column', '--no-textconv', '-z'];

/** Exit status 1 only says that nothing was found. */
export function outputOf({ exitCode, output }: { exitCode: number | null; output: string }): string {
  if (output.length > MAX_OUTPUT_CHARS) throw new Error('there are too many results; narrow the path or the pattern');
  if (exitCode === 0 || exitCode === 1) return output;
  throw new Error(exitCode === null ? 'stopped before it had finished' : output.trim());
}
