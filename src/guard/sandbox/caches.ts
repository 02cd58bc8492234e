import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Config } from '../../profiles/config/config.ts';
import { existing } from './existing.ts';

/** Below the home folder. A cache that is missing is made only for a project that has the file named beside it. */
const CACHES: [folder: string, neededFor?: string][] = [
  ['.cache', '.'],
  ['.npm', 'package.json'],
  ['go/pkg', 'go.mod'],
  ['.cargo/registry', 'Cargo.toml'],
  ['.cargo/git', 'Cargo.toml'],
  ['.m2/repository', 'pom.xml'],
  ['.gradle/caches'],
  ['.gradle/daemon'],
  ['.gradle/native'],
  ['.gradle/wrapper'],
  ['.local/share/pnpm/store'],
  ['.yarn/berry/cache'],
  ['.bun/install/cache'],
  ['.nuget/packages'],
  ['.ccache'],
  ['Library/Caches'],
];
const VARIABLES = ['XDG_CACHE_HOME', 'GOCACHE', 'GOMODCACHE', 'CCACHE_DIR', 'npm_config_cache', 'UV_CACHE_DIR'];

/** The caches of compilers and package managers, many of which stop when they cannot write there. */
export function toolCaches({ home, env }: Config, root: string): string[] {
  const named = VARIABLES.flatMap((name) => env[name] ?? []).filter(isAbsolute);
  const needed = CACHES.filter(([, file]) => file && existsSync(join(root, file))).map(([folder]) =>
    join(home, folder),
  );
  for (const folder of [...needed, ...named]) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // The tool could not have made it outside the sandbox either.
    }
  }
  return existing([...CACHES.map(([folder]) => join(home, folder)), ...named]);
}
