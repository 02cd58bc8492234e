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

/** Every way in which the known secrets can be written: in plain text, in JSON text and in patches. */
export function secretSpellings(env: Env, moreNames: readonly string[] = []): string[] {
  return [...new Set(knownSecrets(env, moreNames).flatMap(spellingsOf))];
}

/** A function that hides the known secrets, in plain text, in JSON text and in patches. */
export function secretMasker(env: Env, moreNames: readonly string[] = []): (text: string) => string {
  // Longest first, or a secret that contains another would be left half visible.
  const forms = secretSpellings(env, moreNames).sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
}
