import { distance } from 'fastest-levenshtein';

/** Two letters typed in the wrong order are one slip, though they count as two edits. */
const letters = (word: string): string => [...word].sort().join('');

/** The known word that `word` is most likely a slip for, if any is near enough. */
export function closest(word: string, known: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const allowed = Math.max(typed.length < 4 ? 1 : 2, Math.floor(typed.length / 3));
  return known
    .filter((name) => Math.abs(name.length - typed.length) <= allowed)
    .map((name) => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= allowed || (edits === 2 && letters(name) === letters(typed)))
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** Hints for an unknown word: the likely one, then all that are known. `kinds` is a plural, such as "presets". */
export function alternatives(word: string, known: readonly string[], kinds: string): string[] {
  const likely = closest(word, known);
  return [...(likely ? [`did you mean "${likely}"?`] : []), `known ${kinds}: ${known.join(', ')}`];
}
