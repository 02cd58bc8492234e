import * as z from 'zod';
import { isTable } from './toml-line.ts';

/** No operating system takes a NUL in an argument or a variable. */
export const argument = z.string().refine((value) => !value.includes('\0'), 'cannot hold a NUL character');

export const words = argument.trim().refine((value) => value !== '', 'cannot be empty');

export const variableName = z
  .string()
  .trim()
  .refine((name) => /^[A-Za-z_]\w*$/.test(name), "must be a variable's name, such as MY_API_KEY, and not its value");

/** One of `values`, in any letter case. */
export function oneOf<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number]> {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(values));
}

/** A table whose keys may be written `max-cost` or `max_cost`. */
export function eitherDash<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((table, context) => {
    if (!isTable(table)) return table;
    const entries = Object.entries(table).map(([key, value]) => [key.replaceAll('-', '_'), value] as const);
    if (new Map(entries).size < entries.length) context.addIssue('has a key twice, once with - and once with _');
    return Object.fromEntries(entries);
  }, schema);
}
