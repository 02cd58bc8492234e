import * as z from 'zod';
import type { ToolOutcome } from '../../events/loop-event.ts';
import { questionText } from '../../events/question.ts';
import { listOf, optionalText } from './json-line.ts';

/** Claude Code's and Qwen Code's. */
const NAMES = ['AskUserQuestion', 'ask_user_question'];

const options = listOf(z.object({ label: z.string(), description: optionalText })).catch([]);
const inputSchema = z.object({ questions: z.array(z.object({ question: z.string().min(1), options })).min(1) });

/** The agent is told that its call was turned down, since the answer comes as a new turn. Nothing has failed. */
export const ASKED: ToolOutcome = { output: 'waiting for your answer', error: null, success: true };

/** What a call asks the user. Null unless it is a call of a question tool. */
export function questionIn(tool: string | undefined, input: unknown): string | null {
  const asked = NAMES.includes(tool ?? '') ? inputSchema.safeParse(input).data : undefined;
  return asked ? questionText(asked.questions) : null;
}
