export interface Suggestion {
  /** Takes the place of the word being typed. */
  text: string;
  note?: string;
}

export interface Completion {
  /** How much of the text before the cursor a suggestion replaces. */
  length: number;
  suggestions: Suggestion[];
}

export interface CompletionSource {
  commands: readonly Suggestion[];
  argumentsOf(command: string): readonly string[];
  /** From the folder that the lanes work in. Empty until they have been listed. */
  files(): readonly string[];
}

const MAX_FILES = 50;

/** Lower is better: the start of the name, then anywhere in the name, then anywhere in the path. */
function fileRank(path: string, typed: string): number {
  const lower = path.toLowerCase();
  if (!lower.includes(typed)) return Infinity;
  const inName = lower.indexOf(typed, lower.lastIndexOf('/') + 1) - lower.lastIndexOf('/') - 1;
  return (inName === 0 ? 0 : inName > 0 ? 1000 : 2000) + path.length;
}

function matchingFiles(files: readonly string[], typed: string): Suggestion[] {
  return files
    .map((path) => ({ path, rank: fileRank(path, typed.toLowerCase()) }))
    .filter(({ rank }) => rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_FILES)
    .map(({ path }) => ({ text: /\s/.test(path) ? `@"${path}"` : `@${path}` }));
}

/** What could finish `before`, the text up to the cursor. */
export function complete(before: string, source: CompletionSource): Completion {
  const starting = (typed: string, among: readonly Suggestion[]): Completion => ({
    length: typed.length,
    suggestions: among.filter(({ text }) => text.toLowerCase().startsWith(typed.toLowerCase())),
  });
  if (/^\/[\w-]*$/.test(before)) return starting(before, source.commands);
  const file = before.match(/(?:^|\s)@(\S*)$/)?.[1];
  if (file !== undefined) return { length: file.length + 1, suggestions: matchingFiles(source.files(), file) };
  const [, command, argument = ''] = before.match(/^\/([\w-]+) +(\S*)$/) ?? [];
  const known = command ? source.argumentsOf(command) : [];
  return starting(
    argument,
    known.map((text) => ({ text })),
  );
}
