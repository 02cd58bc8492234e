import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import * as esbuild from 'esbuild';
import { packageRoot } from './root.js';

/** A Chimera that is still running loads its commands from an older build, so those stay a while. */
const KEEP_OLD_BUILDS_MS = 7 * 24 * 3600 * 1000;

const COMMON = {
  absWorkingDir: packageRoot,
  bundle: true,
  format: 'esm',
  jsx: 'automatic',
  legalComments: 'eof',
  logLevel: 'error',
  metafile: true,
  // Fixed here, not in the environment, where it would reach agents and make `npm install` skip dev dependencies.
  define: { 'process.env.NODE_ENV': '"production"' },
};

/**
 * Bundles the program and its page into `outdir`, and gives the paths of the files that went in.
 * `rootModule` is the path from `outdir` to bin/root.js. `missing` are optional packages that are not installed.
 */
export async function build(outdir, rootModule, missing = []) {
  const results = await Promise.all([buildProgram(outdir, rootModule, missing), buildPage(join(outdir, 'web'))]);
  await esbuild.stop();
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

function buildProgram(outdir, rootModule, missing) {
  return esbuild.build({
    ...COMMON,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', race: 'src/lanes/race/process/main.ts' },
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    external: ['react-devtools-core', ...missing],
    banner: {
      js: 'import{createRequire as __require_of}from"node:module";const require=__require_of(import.meta.url);',
    },
    plugins: [
      {
        name: 'package-root',
        setup: (bundler) => bundler.onResolve({ filter: /^#root$/ }, () => ({ path: rootModule, external: true })),
      },
      {
        // A dependency imports all of zod, whose other languages would be a third of what the first frame compiles.
        name: 'zod-in-english',
        setup: (bundler) =>
          bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
            contents: "export { default as en } from './en.js';",
          })),
      },
    ],
  });
}

/** The Code screen, which `chimera serve` finds beside its own code. */
async function buildPage(outdir) {
  await cp(join(packageRoot, 'src', 'web', 'public'), outdir, { recursive: true });
  return esbuild.build({
    ...COMMON,
    entryPoints: ['src/web/main.tsx', 'src/web/styles/main.css'],
    entryNames: '[name]',
    outdir,
    minify: true,
    alias: { 'node:util': './src/web/node-util.ts' },
  });
}

/** Builds beside `folder` and renames, so that processes starting together never see half a bundle. */
export async function buildOnce(folder, missing) {
  await mkdir(dirname(folder), { recursive: true });
  const draft = await realpath(await mkdtemp(`${folder}-`));
  try {
    await build(draft, relative(draft, join(packageRoot, 'bin', 'root.js')), missing);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  await removeOldBuilds(dirname(folder));
}

async function removeOldBuilds(parent) {
  for (const name of await readdir(parent)) {
    const path = join(parent, name);
    const builtAt = (await stat(path).catch(() => null))?.mtimeMs ?? Date.now();
    if (name.startsWith('build-') && Date.now() - builtAt > KEEP_OLD_BUILDS_MS) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
