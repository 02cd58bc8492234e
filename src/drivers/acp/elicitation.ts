// ACP's `elicitation/create` is a form for the user. Agents send their question tools' calls as one.
import * as z from 'zod';
import { questionText } from '../../events/question.ts';
import { lenient, listOf, optionalText } from '../agent/json-line.ts';

const choices = lenient(listOf(z.object({ const: z.string(), title: optionalText, description: optionalText })));

const field = z.object({
  title: optionalText,
  description: optionalText,
  enum: lenient(z.array(z.string())),
  oneOf: choices,
  items: lenient(z.object({ anyOf: choices })),
});

export const elicitationSchema = z.object({
  message: z.string(),
  toolCallId: optionalText,
  requestedSchema: lenient(z.object({ properties: z.record(z.string(), field) })),
  /** Codex's question tool does not wait for the answer. */
  _meta: lenient(z.object({ codex: z.object({ delivery: z.literal('async') }) })),
});
export type Elicitation = z.output<typeof elicitationSchema>;

/** Beside each list of choices, agents put a field for an answer in the user's own words. */
const FREE_TEXT = /_(custom|note)\d*$/;

export function questionOf({ message, requestedSchema, _meta: isAsync }: Elicitation): string {
  const fields = Object.entries(requestedSchema?.properties ?? {}).filter(([key]) => !FREE_TEXT.test(key));
  const asked = fields.map(([, { title, description, oneOf, items, enum: values = [] }]) => ({
    question: isAsync ? (title ?? description) : (description ?? (fields.length > 1 ? title : undefined)),
    options:
      (oneOf ?? items?.anyOf)?.map((option) => ({
        label: option.title ?? option.const,
        description: option.description,
      })) ?? values.map((label) => ({ label })),
  }));
  const saysItAll = isAsync || (asked.length === 1 && asked[0]?.question === undefined);
  return (
    questionText([
      ...(saysItAll ? [] : [{ question: message, options: [] }]),
      ...asked.map(({ question = message, options }) => ({ question, options })),
    ]) || message
  );
}
