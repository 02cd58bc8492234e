import { expect, test } from 'vitest';
import { closingQuestion } from '../../src/events/question.ts';

test.each([
  ['Should it throw, or return Infinity?', 'Should it throw, or return Infinity?'],
  ['I read the code.\n\n**Throw, or return Infinity?**\n', '**Throw, or return Infinity?**'],
  [
    'Which do you want?\n\n1. Throw\n2. Infinity\n   as today',
    'Which do you want?\n\n1. Throw\n2. Infinity\n   as today',
  ],
  ['Which one? Let me know, and I will do it.', 'Which one? Let me know, and I will do it.'],
  ['Throw?\r\n\r\n- yes\r\n- no\r\n', 'Throw?\r\n\r\n- yes\r\n- no'],
  ['要抛出异常吗？', '要抛出异常吗？'],
])('%j ends with a question', (answer, question) => {
  expect(closingQuestion(answer)).toBe(question);
});

test.each([
  '',
  'Nothing needs to change.',
  'Why did it fail? The cache was stale.',
  'Is it a bug?\n\nNo. It is documented.',
  'It already handles that: `a ? b : c`',
  'The pattern is:\n```\ncolou?\n```',
  'See https://example.com/?q=1',
])('%j does not', (answer) => {
  expect(closingQuestion(answer)).toBeNull();
});
