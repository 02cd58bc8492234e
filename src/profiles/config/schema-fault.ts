import type * as z from 'zod';
import { oneLine } from '../../events/plain-text.ts';
import { alternatives } from './suggest.ts';
import { type KeyPath, type Table, valueAt } from './toml-line.ts';

type Issue = z.core.$ZodIssue;

interface Fault {
  keys: KeyPath;
  message: string;
  hints: string[];
}

const TYPE_NAMES: Record<string, string> = {
  string: 'a string in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in square brackets',
  object: 'a table',
  record: 'a table',
};

/** A finished issue no longer knows its schema, so the keys that a table does have travel in the message. */
export const knownKeysAsMessage: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'unrecognized_keys' ? Object.keys((issue.inst as z.ZodObject).shape).join(' ') : undefined;

/** The most telling of a schema's complaints about the value at `base`, in the words of someone who writes TOML. */
export function describeIssue(issues: readonly Issue[], data: Table, base: KeyPath): Fault {
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  const keys = asWritten(data, [...base, ...issue.path]);
  const fault = (complaint: string, hints: string[] = []): Fault => ({
    keys,
    message: `${dotted(keys)} ${complaint}`,
    hints,
  });
  const value = valueAt(data, keys);

  switch (issue.code) {
    case 'unrecognized_keys': {
      const key = String(asWritten(data, [...keys, issue.keys[0] ?? '']).at(-1));
      const message = `unknown key "${oneLine(key, 80)}"${keys.length > 0 ? ` in [${dotted(keys)}]` : ''}`;
      const hints = alternatives(key.replaceAll('-', '_'), issue.message.split(' '), 'keys');
      return { keys: [...keys, key], message, hints };
    }
    case 'invalid_key':
      return describeIssue(issue.issues, data, keys);
    case 'invalid_type':
      return fault(value === undefined ? 'is missing' : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`);
    case 'invalid_value': {
      const shown = oneLine(String(value), 80);
      return fault(`cannot be "${shown}"`, alternatives(shown, issue.values.map(String), 'values'));
    }
    case 'invalid_union': {
      const ofRightType = issue.errors.find((branch) => !branch.some(isWrongType));
      return describeIssue(ofRightType ?? issue.errors[0] ?? [{ ...issue, code: 'custom', path: [] }], data, keys);
    }
    default:
      return fault(issue.code === 'custom' ? issue.message : `is not valid: ${issue.message}`);
  }
}

/** Some tables take `max-cost` for `max_cost`, and the schema knows only the second. */
function asWritten(data: Table, keys: KeyPath): KeyPath {
  const path: PropertyKey[] = [];
  for (const key of keys) {
    const names = Object.keys(valueAt(data, path) ?? {});
    const dashed = names.find((name) => name.replaceAll('-', '_') === key);
    path.push(names.includes(String(key)) ? key : (dashed ?? key));
  }
  return path;
}

function isWrongType({ code, path }: Issue): boolean {
  return path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
}

/** Entries of a list are counted from 1, as people count them. */
function dotted(keys: KeyPath): string {
  const parts = keys.map((key) => (typeof key === 'number' ? `[${key + 1}]` : `.${String(key)}`));
  return oneLine(parts.join('').slice(1), 200);
}
