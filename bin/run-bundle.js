// Compiling the bundle takes longer than most commands do, so V8's compiled code is kept in a file.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { packageRoot } from './root.js';

/** A Chimera that is still running serves its page from an older build, so those stay a while. */
const KEEP_OLD_BUILDS_MS = 7 * 24 * 3600 * 1000;

/** Runs one of src/entries.ts from the bundle in `folder`. Its compiled code is kept in `buildsFolder`. */
export async function runBundle(folder, name, buildsFolder) {
  const filename = join(folder, 'program.js');
  // V8 itself only compares the length of the source. The tag stands for its version and flags.
  const codeFile = join(buildsFolder, `code-${name}-${statSync(filename).ctimeMs}-${cachedDataVersionTag()}`);
  const cachedData = existsSync(codeFile) ? readFileSync(codeFile) : undefined;
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const host = { packageRoot, meta: { url: pathToFileURL(filename).href, dirname: folder } };
  script.runInThisContext()(createRequire(filename), host);
  const entry = host.entries[name];
  if (!cachedData || script.cachedDataRejected) {
    await keepCode(script, entry, codeFile)
      .then(() => removeOldBuilds(buildsFolder, folder))
      .catch(unlessFromDisk);
  }
  return entry.run();
}

/** On a full or read-only disk, Chimera only starts more slowly. */
function unlessFromDisk(error) {
  if (!error.syscall) throw error;
}

async function keepCode(script, { warmUp }, codeFile) {
  const draft = `${codeFile}.${process.pid}`;
  mkdirSync(dirname(draft), { recursive: true });
  try {
    // If this cannot be written, there is no use in warming up.
    writeFileSync(draft, '\n');
    await warmUp();
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, codeFile);
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeOldBuilds(buildsFolder, inUse) {
  for (const name of readdirSync(buildsFolder).filter((each) => /^(build|code)-/.test(each))) {
    const path = join(buildsFolder, name);
    if (path !== inUse && Date.now() - statSync(path).mtimeMs > KEEP_OLD_BUILDS_MS) rmSync(path, { recursive: true });
  }
}
