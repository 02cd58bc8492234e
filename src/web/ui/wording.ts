export function folderName(path: string): string {
  return path.split('/').findLast(Boolean) ?? path;
}

/** For each folder, the shortest end of its path that no other of them has. */
export function distinctFolderNames(paths: string[]): Map<string, string> {
  const folders = [...new Set(paths)];
  const nameOf = (path: string): string => {
    const ends = path.split('/').map((_part, at, parts) => parts.slice(-at - 1).join('/'));
    return ends.find((end) => !folders.some((other) => other !== path && other.endsWith(`/${end}`))) || path;
  };
  return new Map(folders.map((path) => [path, nameOf(path)]));
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

export function ago(timeMs: number): string {
  const age = Date.now() - timeMs;
  const unit = UNITS.find(([, ms]) => age >= ms);
  return unit ? `${Math.floor(age / unit[1])}${unit[0]} ago` : 'just now';
}

/** Agents name files by long absolute paths, of which a short line would show only the part that says nothing. */
export function shortenPaths(line: string): string {
  return line.replace(/(?<![^\s"'=])(?:\/[^\s/]+){2,}(?=(?:\/[^\s/]+){2})/g, '…');
}

/** The engine's summaries and notices are also the command line's, and a few name a flag where the page has a button. */
export function inPageWords(text: string): string {
  return text
    .replace('--budget sets', 'Budget sets')
    .replace('/retry or --retry', 'Retry')
    .replace('/check or --recheck', 'Check again')
    .replace(' with --check.', '.')
    .replace(/Then run `chimera verdict \S+ --recheck`/, 'Then check again');
}
