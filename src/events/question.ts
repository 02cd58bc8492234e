const MAX_QUESTION_CHARS = 2000;
/** A question mark that ends a sentence, with any emphasis, quote or bracket that closes after it. */
const QUESTION_END = /[?؟][*_"'”’)\]]*(?=\s|$)|？[*_”」）]*/g;
/** One of the choices that a question offers: a list item, a row of a table, or a line indented under one. */
const CHOICE = /^(\s+\S|[-*+•|]|\(?\w[.)]\s|Option\b)/i;
/** What a model adds after it has asked, such as "Let me know, and I will do it." */
const AWAITS_REPLY =
  /\b(let me know|tell me|please|once you|if you|your (answer|call|choice)|I(['’](ll|d)| will| would| can))\b/i;

/** A question as an agent's question tool puts it. */
export interface Asked {
  question: string;
  options: { label: string; description?: string }[];
}

export function questionText(asked: readonly Asked[]): string {
  const lines = ({ question, options }: Asked): string[] => [
    question,
    ...options.map(({ label, description }) => `- ${label}${description ? `: ${description}` : ''}`),
  ];
  return asked
    .map((each) => lines(each).join('\n'))
    .join('\n\n')
    .slice(0, MAX_QUESTION_CHARS);
}

/** The question that an answer ends with, from the start of its paragraph and with its choices. Null if there is none. */
export function closingQuestion(answer: string): string | null {
  const text = answer.slice(-MAX_QUESTION_CHARS).trim();
  const prose = text.replace(/```[^`]*(```|$)|`[^`\n]*`/g, (code) => 'x'.repeat(code.length));
  const mark = [...prose.matchAll(QUESTION_END)].at(-1);
  if (!mark) return null;
  const [restOfLine = '', ...later] = prose.slice(mark.index + mark[0].length).split('\n');
  const statements = [restOfLine, ...later.filter((line) => !CHOICE.test(line))].filter((line) => /\S/.test(line));
  if (statements.length > 2 || !statements.every((line) => AWAITS_REPLY.test(line))) return null;
  return text.slice(prose.lastIndexOf('\n\n', mark.index) + 1).trim();
}
