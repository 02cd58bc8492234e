import type { Fact } from './memory-file.ts';

const BEST_MATCHES = 3;
const MAX_LINKED = 2;

const COMMON_WORDS = new Set(
  `a about all also always an and any are as at be but by can could do does for from had has have how i if in into is it
  its me must my never no not of on or our please remember should so that the their then there these they this to us use
  used uses using was we were what when where which who why will with would you your`.split(/\s+/),
);
/** Something in backticks, or a word written as code is: a path, `snake_case` or `camelCase`. */
const NAME = /`[^`]+`|\b\w{2,}(?:[./]\w{2,})+|\b[a-z\d]+_\w+|\b[a-z]*[a-z][A-Z]\w+/g;

export interface Recalled {
  facts: Fact[];
  /** How they were found, for the receipt. Null when none was. */
  layer: 'keyword' | 'keyword+graph' | null;
}

/** The facts that share the rarest words with `query`, then those that name the same file or symbol as one of them. */
export function recallFrom(facts: Fact[], query: string): Recalled {
  const asked = keywords(query);
  const shared = facts.map((fact) => [...keywords(fact.text)].filter((word) => asked.has(word)));
  const uses = new Map<string, number>();
  for (const word of shared.flat()) uses.set(word, (uses.get(word) ?? 0) + 1);
  const rarity = (word: string): number => Math.log(1 + facts.length / (uses.get(word) ?? 1));

  // Of two equal matches the newer comes first, as it may correct the older.
  const matches = facts
    .map((fact, index) => ({ fact, score: (shared[index] ?? []).reduce((sum, word) => sum + rarity(word), 0) }))
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((a, b) => b.score - a.score)
    .slice(0, BEST_MATCHES)
    .map(({ fact }) => fact);
  if (matches.length === 0) return { facts: [], layer: null };

  const named = new Set(matches.flatMap(namesIn));
  const linked = facts
    .filter((fact) => !matches.includes(fact) && namesIn(fact).some((name) => named.has(name)))
    .slice(-MAX_LINKED);
  return { facts: [...matches, ...linked], layer: linked.length > 0 ? 'keyword+graph' : 'keyword' };
}

function namesIn({ text }: Fact): string[] {
  return (text.match(NAME) ?? []).map((name) => name.replaceAll('`', ''));
}

function keywords(text: string): Set<string> {
  const spaced = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .normalize();
  // Chinese and Japanese put no spaces between words, so each of their signs counts as one.
  const words = spaced.replace(/\p{sc=Han}/gu, ' $& ').match(/\p{sc=Han}|[\p{L}\p{M}\p{N}]{2,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON_WORDS.has(word)).map(stem));
}

/** Just enough that "deploys", "deployed" and "deploying" match. */
function stem(word: string): string {
  return word.replace(/(?<=.{3})(ing|ed|es|(?<!s)s|e)$/, '');
}
