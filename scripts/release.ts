// npm run release [-- DIR]: packs Chimera with its bundle already built, and prints the tarball's path.
// The bundle is built in a copy, since one left in the checkout would hide later changes to the source.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageRoot } from '#root';
import { build } from '../bin/build.js';
import manifest from '../package.json' with { type: 'json' };

/** Every other dependency is inside the bundle. The repo map reads two for their WebAssembly, and the types name zod. */
const UNBUNDLED = ['@vscode/tree-sitter-wasm', 'web-tree-sitter', 'zod'] as const;
/** The rest of src/ is scripts that run as they are, such as the watchdog. */
const ONLY_FOR_BUILDING = /^(src\/(web\/|.*\.tsx?$)|bin\/(build.*|string-width-on-use)\.js$|tsconfig\.json$)/;

interface Packed {
  filename: string;
  files: { path: string }[];
}

function pack(cwd: string, ...flags: string[]): Packed {
  return JSON.parse(execFileSync('npm', ['pack', '--json', ...flags], { cwd, encoding: 'utf8' }))[0];
}

function releaseManifest(): object {
  const dependencies = Object.fromEntries(UNBUNDLED.map((name) => [name, manifest.dependencies[name]]));
  const { devDependencies, peerDependencies, peerDependenciesMeta, scripts, ...kept } = manifest;
  return { ...kept, dependencies };
}

/** The bundled packages are not installed, so their licences travel with the bundle. */
function licencesOf(bundled: string[]): string {
  const packages = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const sections = [...packages].sort().map((path) => {
    const read = (file: string): string => readFileSync(join(packageRoot, path, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(join(packageRoot, path)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
  });
  return sections.join(`\n\n${'-'.repeat(80)}\n\n`);
}

const destination = resolve(process.argv[2] ?? '.');
const copy = mkdtempSync(join(tmpdir(), 'chimera-release-'));
try {
  for (const { path } of pack(packageRoot, '--dry-run').files) {
    if (!ONLY_FOR_BUILDING.test(path)) cpSync(join(packageRoot, path), join(copy, path));
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify(releaseManifest(), null, 2));
  const bundle = join(copy, 'dist', 'release');
  writeFileSync(join(bundle, 'LICENSES.txt'), licencesOf(await build(bundle)));
  console.log(join(destination, pack(copy, '--pack-destination', destination).filename));
} finally {
  rmSync(copy, { recursive: true });
}
