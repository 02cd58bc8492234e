// Chimera always runs as a bundle. The release package ships one; a checkout or a git install builds its own on
// first use, because an install or prepare script would break `npm install -g git+…`.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from './root.js';
import { runBundle } from './run-bundle.js';

/** Optional peers: only `bench --queue` and `worker` load them. */
const QUEUE_PACKAGES = ['bullmq', 'ioredis'];

function isInstalled(name) {
  return createRequire(import.meta.url)
    .resolve.paths(name)
    .some((folder) => existsSync(join(folder, name)));
}

/** Changes whenever a file below `path` does. */
function fingerprint(path, seed) {
  const stat = statSync(path);
  if (!stat.isDirectory()) return (seed * 31 + stat.size + Math.floor(stat.ctimeMs)) % 2 ** 47;
  return readdirSync(path).reduce((sum, name) => fingerprint(join(path, name), sum), seed);
}

function buildsFolder() {
  try {
    accessSync(packageRoot, constants.W_OK);
    return join(packageRoot, 'dist');
  } catch {
    // Installed by root, run by someone else.
    return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'chimera');
  }
}

/** The folder of a bundle that matches the source, built now if there is none. */
export async function bundleFolder() {
  const release = join(packageRoot, 'dist', 'release');
  if (existsSync(release)) return release;
  const missing = QUEUE_PACKAGES.filter((name) => !isInstalled(name));
  const stamp = ['src', 'bin', 'package.json'].reduce(
    (sum, name) => fingerprint(join(packageRoot, name), sum),
    missing.length,
  );
  const folder = join(buildsFolder(), `build-${stamp.toString(36)}`);
  if (!existsSync(folder)) await (await import('./build.js')).buildOnce(folder, missing);
  return folder;
}

export async function load(entry) {
  return runBundle(await bundleFolder(), entry, buildsFolder());
}
