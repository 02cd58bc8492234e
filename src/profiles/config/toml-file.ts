import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod';
import { UsageError } from '../../events/errors.ts';
import { describeIssue, knownKeysAsMessage } from './schema-fault.ts';
import { readTextFile } from './text-file.ts';
import { type KeyPath, lineOf, type Table, valueAt } from './toml-line.ts';

const MAX_NESTING = 32;

/** A parsed TOML file that can say on which line a fault is. */
export class TomlFile {
  readonly path: string;
  readonly text: string;
  readonly data: Table;

  constructor(path: string, text = readTextFile(path)) {
    this.path = path;
    this.text = text;
    try {
      // The parser would keep the carriage returns of a multi-line string, and a shell takes those as part of a word.
      this.data = parse(text.replaceAll('\r\n', '\n'), { maxDepth: MAX_NESTING, unsafeKeyBehaviour: 'throw' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The parser's message goes on to quote the lines around the fault, and those may hold a key.
      const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
      const pasted = /[\u00a0“”‘’]/.test(text.split('\n')[error.line - 1] ?? '');
      const hints = pasted ? ['the line has a no-break space or curly quotes; type plain ones in their place'] : [];
      throw new UsageError(`${path}, line ${error.line}: not valid TOML: ${cause}`, hints);
    }
  }

  /** The file and line of a key, to begin a message with. */
  where(keys: KeyPath): string {
    const line = lineOf(this.text, keys);
    return line === null ? this.path : `${this.path}, line ${line}`;
  }

  /** The value at `keys`, checked against `schema`. */
  read<Schema extends z.ZodType>(schema: Schema, keys: KeyPath = []): z.output<Schema> {
    const result = schema.safeParse(valueAt(this.data, keys), { error: knownKeysAsMessage });
    if (result.success) return result.data;
    const fault = describeIssue(result.error.issues, this.data, keys);
    throw new UsageError(`${this.where(fault.keys)}: ${fault.message}`, fault.hints);
  }
}

export function readTomlFile<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return new TomlFile(path).read(schema);
}
