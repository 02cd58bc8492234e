import { parse } from 'smol-toml';

export type KeyPath = readonly PropertyKey[];
export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], root);
}

/** The line of the last key of `path` that the text holds, counted from 1. */
export function lineOf(text: string, path: KeyPath): number | null {
  for (let end = path.length - 1; end >= 0; end--) {
    const key = path[end];
    const line = typeof key === 'string' ? lineOfKey(text, path.slice(0, end), key) : null;
    if (line !== null) return line;
  }
  return null;
}

/**
 * The parser keeps no positions. So everything that looks like the key gets its line number added to its name, and
 * the parser says which of them is in the right table. Comments, strings and other tables cannot mislead that.
 */
function lineOfKey(text: string, tablePath: KeyPath, key: string): number | null {
  try {
    const literal = key.replace(/[^\w]/g, '\\$&');
    const asKey = new RegExp(`(?<![\\w-])${literal}(?=["']?\\s*[=.\\]])`, 'g');
    const prefix = `${key}--line-`;
    const marked = text.split('\n').map((line, index) => line.replace(asKey, () => `${prefix}${index + 1}`));
    const table = valueAt(parse(marked.join('\n')), tablePath);
    const found = Object.keys(table ?? {}).find((name) => name.startsWith(prefix));
    return found ? Number(found.slice(prefix.length)) : null;
  } catch {
    // A key that also spells a value, as `true` does in `[true]`, leaves the marked text unreadable.
    return null;
  }
}
