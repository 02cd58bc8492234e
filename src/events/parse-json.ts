import type { ZodType } from 'zod';

/** Null for text that is no JSON, such as a line that a kill cut short, or that does not fit the schema. */
export function parseJsonAs<T>(schema: ZodType<T>, text: string): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
