// The program is one script, because Node 20 can keep the compiled code of a script and not of a module. Its value is a
// function, which run-bundle.js calls. esbuild still makes it as a module, since Ink awaits at the top level.
import { readFile, writeFile } from 'node:fs/promises';
import { builtinModules, createRequire } from 'node:module';
import { basename, join } from 'node:path';
import * as esbuild from 'esbuild';
import { packageRoot } from './root.js';

const require = createRequire(import.meta.url);

/** A third of the code, which most commands never run. Every process holds the script in memory, so these lie beside it. */
const APART = ['@pydantic/genai-prices', 'bullmq', 'ioredis'];
const FOR_NODE = { platform: 'node', target: 'node20', minifyWhitespace: true, minifySyntax: true, lineLimit: 500 };

/** `common` are esbuild's options. `missing` are optional packages that are not installed. Gives esbuild's results. */
export function buildProgram(outdir, common, missing) {
  const fileOf = (name) => (missing.includes(name) ? name : `./${basename(name)}.cjs`);
  const apart = (names) => generated('apart', names, (name) => `module.exports = require('${fileOf(name)}');`);
  const buildApart = (name) =>
    esbuild.build({
      ...common,
      ...FOR_NODE,
      entryPoints: [name],
      outfile: join(outdir, fileOf(name)),
      format: 'cjs',
      plugins: [apart(APART.filter((other) => other !== name))],
    });
  return Promise.all([
    buildScript(join(outdir, 'program.js'), common, apart(APART)),
    ...APART.filter((name) => !missing.includes(name)).map(buildApart),
  ]);
}

async function buildScript(outfile, common, apart) {
  const result = await esbuild.build({
    ...common,
    ...FOR_NODE,
    stdin: { contents: "import { entries } from './src/entries.ts'; host.entries = entries;", resolveDir: packageRoot },
    write: false,
    supported: { 'dynamic-import': false },
    define: { ...common.define, 'import.meta': 'host.meta' },
    banner: { js: '(function (require, host) {"use strict";' },
    footer: { js: '})' },
    alias: { 'string-width': './bin/string-width-on-use.js', 'string-width-itself': require.resolve('string-width') },
    plugins: [
      generated('root', ['#root'], () => 'export const { packageRoot } = host;'),
      generated('builtin', ['node:.+', ...builtinModules], reexported, 'require-call'),
      generated('required', ['require:.+'], (path) => `module.exports = require('${path.replace('require:', '')}');`),
      apart,
      // A dependency imports all of zod, whose other languages would be a twentieth of the bundle.
      rewritten(/zod\/v4\/locales\/index\.js$/, () => "export { default as en } from './en.js';"),
      // DEV=true is for the user's project. Ink would take it as a call for its own debugger.
      rewritten(/ink\/build\/utils\.js$/, () => 'export const isDev = () => false;'),
      rewritten(/ink\/build\/devtools\.js$/, () => ''),
      // Ink's layout engine would load Node's HTTP client, to fetch its own WebAssembly from a data URL.
      rewritten(/yoga-wasm-base64-esm\.js$/, (code) => `const fetch = undefined;\n${code}`),
    ],
  });
  await writeFile(outfile, inAscii(result.outputFiles[0].text));
  return result;
}

/** V8 then holds the source in one byte a character. esbuild escapes strings, but not regular expressions. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A plugin that answers an import of any of `names` with the module that `codeOf` writes, unless it is of the kind `left`. */
function generated(namespace, names, codeOf, left) {
  return {
    name: namespace,
    setup(bundler) {
      // What a generated module requires is found when the program runs.
      bundler.onResolve({ filter: /^/, namespace }, ({ kind }) =>
        kind === 'require-call' ? { external: true } : null,
      );
      bundler.onResolve({ filter: new RegExp(`^(${names.join('|')})$`) }, ({ path, kind }) =>
        kind === left ? { external: true } : { path, namespace },
      );
      bundler.onLoad({ filter: /^/, namespace }, ({ path }) => ({ contents: codeOf(path) }));
    },
  };
}

function rewritten(filter, change) {
  const load = async ({ path }) => ({ contents: change(await readFile(path, 'utf8')) });
  return { name: filter.source, setup: (bundler) => bundler.onLoad({ filter }, load) };
}

/**
 * A script cannot import, so it requires one of Node's modules when that is first needed. All importers share this one
 * wrapper; esbuild would otherwise copy the module's names for each of them.
 */
function reexported(builtin) {
  return `export * from 'require:${builtin}'; export { default } from 'require:${builtin}';`;
}
