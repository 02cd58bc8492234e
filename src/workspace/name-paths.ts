const MAX_NAMED = 20;

/** Paths for a message: the first few, and how many more there are. */
export function namePaths(paths: readonly string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return `${paths.slice(0, MAX_NAMED).join(', ')}${more}`;
}
