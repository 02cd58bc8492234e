import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeCall, oneLine, plainText, showControls } from '../../src/events/plain-text.ts';

test('colours, titles and clipboard writes are taken out, and the words stay', () => {
  expect(plainText('\x1b[31mred\x1b[0m \x1b]0;title\x07and\x1b]52;c;aGk=\x07 so\ton\r\n')).toBe('red and so\ton\n');
});

test('no mixture of escapes leaves a control that a terminal would obey', () => {
  const pieces = fc.constantFrom('\x1b', '[', ']', '2J', '\x07', '\x9b', '\r', '\b', '\u202e', 'a', ';', '\\');
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      expect(plainText(parts.join(''))).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/);
    }),
  );
});

test('a line is cut between characters, never inside one', () => {
  expect(oneLine('a\n b😀😀😀', 5)).toBe('a b😀…');
});

test('a call is described by its most telling argument', () => {
  expect(describeCall({ id: '1', name: 'Write', arguments: { content: 'hi', file_path: 'a.txt' } })).toBe(
    'Write a.txt',
  );
});

test('in code under review, a mark that would reorder the text around it is spelt out', () => {
  expect(showControls('safe\u202e()')).toBe('safe‹U+202E›()');
});
