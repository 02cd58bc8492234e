import type { Env } from './environment.ts';
import { escapeRegExp } from './escape-regexp.ts';
import { MASK, secretSpellings } from './mask.ts';

/**
 * Fields that Chimera or a script acts on: ids, paths, names and the words of a format. A password such as `postgres`
 * may well be part of one, and masking it there would lose a folder or a test.
 */
const KEPT_TEXT = new Set(
  `type kind role reason stopped_reason state status liveness verdict basis flags isolation routing as id call_id key
  token revert_token tree result path oldPath file file_path files files_changed ignored_files_changed
  refused_writes setAside source workspace dir subdir branch
  model label worker name names tool_names tools test passed failed`.split(/\s+/),
);
const KEPT_WHOLE = new Set(['spec', 'origin', 'settings', 'base']);
/** A model chooses the names of a tool's arguments, so only these say what the value is. */
const KEPT_ARGUMENTS = new Set(['path', 'file_path']);

/** Hides the values of known secrets in the free text of any data, and leaves the rest of it as it is. */
export class Masker {
  readonly #env: Env;
  /** The variable that holds each spelling of a secret. */
  readonly #spellings: Map<string, string>;
  readonly #pattern: RegExp | null;

  constructor({ env, secretNames }: { env: Env; secretNames: readonly string[] }) {
    this.#env = env;
    this.#spellings = secretSpellings(env, secretNames);
    const choices = [...this.#spellings.keys(), MASK].map(escapeRegExp);
    this.#pattern = this.#spellings.size > 0 ? new RegExp(choices.join('|'), 'g') : null;
  }

  readonly text = (text: string): string => (this.#pattern ? text.replace(this.#pattern, MASK) : text);

  data<Value>(value: Value): Value {
    return this.hide(value).value;
  }

  /** Also names the variable behind each mask, in order, so that `reveal` can put its value back. */
  hide<Value>(value: Value): { value: Value; names: string[] } {
    const [pattern, names]: [RegExp | null, string[]] = [this.#pattern, []];
    if (!pattern) return { value, names };
    const hidden = mapFreeText(value, (text) =>
      text.replace(pattern, (found) => {
        names.push(this.#spellings.get(found) ?? '');
        return MASK;
      }),
    );
    return names.some(Boolean) ? { value: hidden, names } : { value, names: [] };
  }

  /** For what a worker is sent again. A variable that is no longer set stays masked. */
  reveal<Value>(value: Value, names: readonly string[] = []): Value {
    let next = 0;
    const secretOf = (): string => this.#env[names[next++] ?? '']?.trim() ?? MASK;
    return names.length > 0 ? mapFreeText(value, (text) => text.replaceAll(MASK, secretOf)) : value;
  }

  /** What masked text may have been, if the mask stands for a secret that is still set. */
  readings(text: string): string[] {
    return [text, ...[...this.#spellings.keys()].map((secret) => text.replaceAll(MASK, () => secret))];
  }

  /** Where `text` ends in the start of a secret, which the next piece of a stream may complete. Else its length. */
  startOfOpenSecret(text: string): number {
    let earliest = text.length;
    for (const secret of this.#spellings.keys()) {
      const first = secret.charAt(0);
      let at = text.indexOf(first, text.length - secret.length + 1);
      while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) earliest = Math.min(earliest, at);
    }
    return earliest;
  }
}

function mapFreeText<Value>(value: Value, change: (text: string) => string, inArguments = false): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapFreeText(item, change, inArguments)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const isKept = (key: string, field: unknown): boolean =>
    inArguments ? KEPT_ARGUMENTS.has(key) : KEPT_WHOLE.has(key) || (KEPT_TEXT.has(key) && isText(field));
  const fields = Object.entries(value).map(([key, field]) => [
    inArguments ? change(key) : key,
    isKept(key, field) ? field : mapFreeText(field, change, inArguments || key === 'arguments'),
  ]);
  return Object.fromEntries(fields);
}

function isText(field: unknown): boolean {
  return typeof field === 'string' || (Array.isArray(field) && field.every((item) => typeof item === 'string'));
}
