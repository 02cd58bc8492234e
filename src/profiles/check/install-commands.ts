import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { quote } from 'shlex';

interface Ecosystem {
  manifest: RegExp;
  /** Each lock file with its manager's command. The first that is found holds. */
  locks: Record<string, string>;
  /** Where there is no lock file. */
  otherwise(manifest: string): string;
}

/** Maven and Gradle are not here: they fetch what they need whenever they build. */
const ECOSYSTEMS: Ecosystem[] = [
  {
    manifest: /^(package\.json|pnpm-workspace\.yaml)$/,
    locks: {
      'pnpm-lock.yaml': 'pnpm install',
      'yarn.lock': 'yarn install',
      'package-lock.json': 'npm install',
      'npm-shrinkwrap.json': 'npm install',
      'bun.lock': 'bun install',
      'bun.lockb': 'bun install',
    },
    otherwise: () => 'npm install',
  },
  {
    manifest: /^(pyproject\.toml|setup\.(py|cfg))$/,
    locks: { 'uv.lock': 'uv sync', 'poetry.lock': 'poetry install', 'pdm.lock': 'pdm install' },
    otherwise: () => 'pip install -e .',
  },
  { manifest: /^[\w.-]*requirements[\w.-]*\.txt$/, locks: {}, otherwise: (name) => `pip install -r ./${name}` },
  { manifest: /^Pipfile(\.lock)?$/, locks: {}, otherwise: () => 'pipenv install --dev' },
  { manifest: /^Gemfile(\.lock)?$/, locks: {}, otherwise: () => 'bundle install' },
  { manifest: /^composer\.(json|lock)$/, locks: {}, otherwise: () => 'composer install' },
  { manifest: /^mix\.(exs|lock)$/, locks: {}, otherwise: () => 'mix deps.get' },
  { manifest: /^Podfile(\.lock)?$/, locks: {}, otherwise: () => 'pod install' },
  { manifest: /^go\.(mod|sum)$/, locks: {}, otherwise: () => 'go mod download' },
  { manifest: /^Cargo\.toml$/, locks: { 'Cargo.lock': 'cargo fetch' }, otherwise: () => 'cargo fetch' },
];

function ecosystemOf(path: string): Ecosystem | undefined {
  const name = posix.basename(path);
  return ECOSYSTEMS.find(({ manifest, locks }) => manifest.test(name) || Object.hasOwn(locks, name));
}

/** Whether the file says which packages the project needs: a manifest or a lock file. */
export function listsPackages(path: string): boolean {
  return ecosystemOf(path) !== undefined;
}

function foldersUp(folder: string): string[] {
  return folder === '.' ? [folder] : [folder, ...foldersUp(posix.dirname(folder))];
}

/** The commands that install what these files list. Both the paths and the commands start from `root`. */
export function installCommands(root: string, paths: readonly string[]): string[] {
  const commands = paths.flatMap((path) => {
    const ecosystem = ecosystemOf(path);
    if (!ecosystem || !existsSync(join(root, path))) return [];
    // A workspace keeps its one lock file at the top.
    const locked = foldersUp(posix.dirname(path)).flatMap((folder) =>
      Object.entries(ecosystem.locks).flatMap(([lock, command]) =>
        existsSync(join(root, folder, lock)) ? [{ folder, command }] : [],
      ),
    );
    const { folder = posix.dirname(path), command = ecosystem.otherwise(posix.basename(path)) } = locked[0] ?? {};
    return [folder === '.' ? command : `(cd ${quote(`./${folder}`)} && ${command})`];
  });
  return [...new Set(commands)];
}
