import * as z from 'zod';

/** The object that a line holds, or null if it holds anything else. */
export function parseObject(line: string): Record<string, unknown> | null {
  // A flood of plain lines should not cost an exception each. `\s` also passes over a byte-order mark.
  if (!/^\s*\{/.test(line)) return null;
  try {
    return JSON.parse(line.trim());
  } catch {
    return null;
  }
}

/**
 * Agents differ and change. A field that is missing or of another type reads as undefined, and the rest of the line is
 * still used.
 */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** A list without the entries that `schema` does not know. */
export function listOf<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> {
  return z.array(lenient(schema)).transform((entries) => entries.filter((entry) => entry !== undefined));
}

export const optionalText = lenient(z.string());
export const optionalNumber = lenient(z.number().nonnegative());
