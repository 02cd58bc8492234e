import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeFileSync } from 'atomically';
import { parse, stringify } from 'smol-toml';
import { RefusedError } from '../../events/errors.ts';
import type { Config } from './config.ts';
import { readTextFile } from './text-file.ts';
import { TomlFile } from './toml-file.ts';
import { lineOf } from './toml-line.ts';

/** Saves `[race] models` in the user's file. Its other lines, comments included, stay as they are. */
export function rememberModels(config: Config, models: string): void {
  const { text, data } = new TomlFile(config.file, existsSync(config.file) ? readTextFile(config.file) : '');
  const setting = stringify({ models }).trim();
  const wanted = stringify({ ...data, race: { ...(data.race as object), models } });

  // TOML can spell a table in several ways. The parser says which edit, if any, changes this value and nothing else.
  const edited = candidateEdits(text, setting).find((edit) => readsAs(edit, wanted));
  if (edited === undefined) {
    throw new RefusedError(`cannot add the choice to ${config.file}`, [`put ${setting} under [race] there yourself`]);
  }
  mkdirSync(dirname(config.file), { recursive: true });
  writeFileSync(config.file, edited);
  config.race.models = models;
}

function candidateEdits(text: string, setting: string): string[] {
  const newline = text.includes('\r\n') ? '\r' : '';
  const lines = text.split('\n');
  const splice = (at: number, count: number, line: string): string =>
    lines.toSpliced(at, count, line + newline).join('\n');
  const line = lineOf(text, ['race', 'models']);
  if (line === null) return [[...(text ? [text] : []), `[race]${newline}`, setting + newline, ''].join('\n')];

  const ended = text.endsWith('\n') ? [] : [`${text}${newline}\n${setting}`];
  const replacements = /\bmodels\b/.test(lines[line - 1] ?? '') ? [setting, `race.${setting}`] : [];
  return [
    ...replacements.map((replacement) => splice(line - 1, 1, replacement)),
    splice(line, 0, setting),
    splice(line - 1, 0, `race.${setting}`),
    ...ended,
  ];
}

function readsAs(text: string, wanted: string): boolean {
  try {
    return isDeepStrictEqual(parse(text.replaceAll('\r\n', '\n')), parse(wanted));
  } catch {
    return false;
  }
}
