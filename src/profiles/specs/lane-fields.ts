import { distance } from 'fastest-levenshtein';
import { UsageError } from '../../events/errors.ts';
import { alternatives, closest } from '../config/suggest.ts';
import { LOOPS, PRESET_NAMES } from '../models/presets.ts';

/** The parts of `model[:preset[:loop[:budget]]]`. One that is left out is empty. */
export interface LaneFields {
  model: string;
  preset: string;
  loop: string;
  budget: string;
}

/** Tags that Ollama's library really uses, and that are spelt much like a preset. */
const REAL_TAGS = ['code', 'coder', 'mini'];

/** What follows the first colon is a preset if it names one or is empty, and otherwise the model's tag. */
export function splitFields(text: string): LaneFields {
  const [name = '', ...rest] = text.split(':').map((field) => field.trim());
  if (name === '') throw new UsageError('a lane has no model', ['a lane is model[:preset[:loop[:budget]]]']);
  const tag = rest[0] && isTag(name, rest[0].toLowerCase()) ? rest.shift() : undefined;
  const [preset = '', loop = '', budget = '', ...extra] = rest;
  if (extra.length > 0) throw new UsageError('too many colons', ['a lane is model[:preset[:loop[:budget]]]']);
  return { model: tag ? `${name}:${tag}` : name, preset, loop, budget };
}

function isTag(name: string, word: string): boolean {
  if (PRESET_NAMES.some((preset) => preset === word)) return false;
  // With an explicit provider, a word that is not a preset is the model's tag.
  if (name.includes('/') || REAL_TAGS.includes(word)) return true;

  const asTag = `if it is an Ollama tag, write ollama/${name}:${word}`;
  if (LOOPS.some((loop) => loop === word)) {
    throw new UsageError(`"${word}" is a loop, not a preset`, [`did you mean ${name}::${word}?`, asTag]);
  }
  if (/^\$|^[\d.]+(\$|usd|steps?|s|tc)(\/|$)/.test(word)) {
    throw new UsageError(`"${word}" is a budget, not a preset`, [`did you mean ${name}:::${word}?`]);
  }
  const likely = closest(word, PRESET_NAMES);
  if (likely && distance(word, likely) < word.length / 2) {
    throw new UsageError(`unknown preset "${word}"`, [...alternatives(word, PRESET_NAMES, 'presets'), asTag]);
  }
  return true;
}
