import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type Env, isSecret } from './environment.ts';

export const MASK = '[masked]';
const MIN_SECRET_CHARS = 8;

/** Variables such as MAX_OUTPUT_TOKENS and PASSWORD_STORE_DIR have a secret's name but hold a number or a path. */
function isSetting(value: string): boolean {
  return value.length < MIN_SECRET_CHARS || /^[\d.]+$/.test(value) || (isAbsolute(value) && existsSync(value));
}

function asInJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** The values of the secrets in `env`, and of `moreNames`. */
export function knownSecrets(env: Env, moreNames: readonly string[] = []): string[] {
  return Object.entries(env)
    .filter(([name]) => isSecret(name) || moreNames.includes(name))
    .map(([, value]) => value.trim())
    .filter((value) => !isSetting(value));
}

/** A patch puts a sign before each line, and bytes are masked as Latin-1 text. */
function spellingsOf(secret: string): string[] {
  return [secret, ...['+', '-', ' '].map((sign) => secret.replaceAll('\n', `\n${sign}`))]
    .flatMap((text) => [text, asInJson(text), asInJson(asInJson(text))])
    .flatMap((text) => [text, Buffer.from(text).toString('latin1')]);
}

/** Every way in which the known secrets can be written, each with its variable: in plain text, in JSON and in patches. */
export function secretSpellings(env: Env, moreNames: readonly string[] = []): Map<string, string> {
  const spellings = Object.entries(env).flatMap(([name, value]) =>
    knownSecrets({ [name]: value }, moreNames)
      .flatMap(spellingsOf)
      .map((spelling): [string, string] => [spelling, name]),
  );
  // Longest first, or a secret that contains another would be left half visible.
  return new Map(spellings.sort(([a], [b]) => b.length - a.length));
}

/** A function that hides the known secrets in text. For data with ids and paths in it, there is `Masker`. */
export function secretMasker(env: Env, moreNames: readonly string[] = []): (text: string) => string {
  const spellings = [...secretSpellings(env, moreNames).keys()];
  return (text) => spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
}
