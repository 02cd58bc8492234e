import type { JSONValue } from '@ai-sdk/provider';
import * as z from 'zod';

const providerOptions = z.record(z.string(), z.record(z.string(), z.custom<JSONValue | undefined>())).optional();

const partSchema = z.union([
  z.object({ type: z.enum(['text', 'reasoning']), text: z.string(), providerOptions }),
  z.object({ type: z.literal('tool-call'), toolCallId: z.string(), providerOptions }),
]);

const imageSchema = z.object({
  name: z.string(),
  path: z.string(),
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
});

/** What the own loop keeps in a message's `provider_data`. */
export const providerDataSchema = z.object({
  format: z.literal(1),
  /** On a message of the user's. */
  images: z.array(imageSchema).optional(),
  /** On a tool's result. */
  failed: z.boolean().optional(),
  /** On the notice that a turn did not finish. */
  endsTurn: z.boolean().optional(),
  /** On a reply with reasoning or signatures: its parts in order, and a digest of where they may be sent back. */
  replay: z.object({ origin: z.string(), parts: z.array(partSchema) }).optional(),
});

export type ProviderData = z.infer<typeof providerDataSchema>;
export type ReplyPart = z.infer<typeof partSchema>;
