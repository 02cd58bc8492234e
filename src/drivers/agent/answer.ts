import { ClippedText } from '../../process/clipped-text.ts';

/** Only the end of a long answer is kept. The events carry all of it. */
const MAX_ANSWER_CHARS = 256 * 1024;

export function newAnswer(start = ''): ClippedText {
  const answer = new ClippedText({ head: 0, tail: MAX_ANSWER_CHARS });
  answer.add(start);
  return answer;
}
