import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as esbuild from 'esbuild';
import { buildProgram } from './build-program.js';
import { packageRoot } from './root.js';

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
 * `missing` are optional packages that are not installed.
 */
export async function build(outdir, missing = []) {
  await mkdir(outdir, { recursive: true });
  const results = await Promise.all([buildProgram(outdir, COMMON, missing), buildPage(join(outdir, 'web'))]);
  await esbuild.stop();
  return results.flat().flatMap(({ metafile }) => Object.keys(metafile.inputs));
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
  const draft = await mkdtemp(`${folder}-`);
  try {
    await build(draft, missing);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
}
