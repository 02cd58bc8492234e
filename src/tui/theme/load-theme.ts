import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { alternatives } from '../../profiles/config/suggest.ts';
import { readTomlFile } from '../../profiles/config/toml-file.ts';
import { BUILT_IN_THEMES } from './built-in-themes.ts';
import { parseStyle } from './style-words.ts';
import { ROLES, type ThemeSource } from './theme.ts';

function readThemeFile(path: string): ThemeSource {
  const words = z
    .string()
    .refine((text) => parseStyle(text, true) !== null, 'must be a style, such as "bold cyan" or "#e0e0e0 on 236"');
  const roles = Object.fromEntries(ROLES.map((role) => [role, words.optional()]));
  const palette = z.strictObject(roles).optional();
  const { dark, light, ...both } = readTomlFile(path, z.strictObject({ ...roles, dark: palette, light: palette }));
  return { dark: { ...both, ...dark }, light: { ...both, ...light } };
}

export function themeNames(folders: readonly string[]): string[] {
  const files = folders.filter(existsSync).flatMap((folder) => readdirSync(folder));
  return [...new Set([...BUILT_IN_THEMES.keys(), ...files.flatMap((file) => file.match(/^(.+)\.toml$/)?.[1] ?? [])])];
}

/** A file outranks a built-in theme of the same name. */
export function loadTheme(name: string, folders: readonly string[]): ThemeSource {
  const path = folders.map((folder) => join(folder, `${name}.toml`)).find(existsSync);
  const theme = path ? readThemeFile(path) : BUILT_IN_THEMES.get(name.toLowerCase());
  if (!theme) throw new UsageError(`there is no theme "${name}"`, alternatives(name, themeNames(folders), 'themes'));
  return theme;
}
