import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Input, InputDecoder } from '../../src/tui/terminal/input.ts';

function decoded(...reads: string[]): Input[] {
  const decoder = new InputDecoder();
  return [...reads.flatMap((read) => decoder.decode(read)), ...decoder.flush()];
}

const KEYS = [
  ['\r', 'enter'],
  ['\n', 'ctrl+j'],
  ['\x7f', 'backspace'],
  ['\x12', 'ctrl+r'],
  ['\x1f', 'ctrl+_'],
  ['\x1b[A', 'up'],
  ['\x1bOA', 'up'],
  ['\x1b[1;5D', 'ctrl+left'],
  ['\x1b[3~', 'delete'],
  ['\x1b[Z', 'shift+tab'],
  ['\x1b\r', 'alt+enter'],
  ['\x1b\x7f', 'alt+backspace'],
  ['\x1bb', 'alt+b'],
  ['\x1b[13;2u', 'shift+enter'],
  ['\x1b[27;2;13~', 'shift+enter'],
  ['\x1bOP', 'f1'],
] as const;

test.each([...KEYS, ['\x1b', 'escape']])('%j is the key %s', (bytes, name) => {
  expect(decoded(bytes)).toEqual([{ type: 'key', name }]);
});

test('text of any script is typed as it is', () => {
  expect(decoded('a 漢😀').map((input) => input.type === 'key' && input.text)).toEqual(['a', ' ', '漢', '😀']);
});

test('a paste is one input, whatever keys it seems to hold', () => {
  expect(decoded('\x1b[200~one\r\ntwo\r\x03\x1b[A\x1b[201~')).toEqual([
    { type: 'paste', text: 'one\ntwo\n\x03\x1b[A' },
  ]);
});

test('several lines in one read are a paste, even from a terminal that does not mark it', () => {
  expect(decoded('first\rsecond\r')).toEqual([{ type: 'paste', text: 'first\nsecond\n' }]);
  expect(decoded('ok\r').at(-1)).toEqual({ type: 'key', name: 'enter' });
});

test.for(['{\r  "a": 1\r}\r', '/etc/hosts\r/tmp\r', '\rone\rtwo', 'one\r\n', 'a\n\tb\r'])('%j is a paste', (text) => {
  expect(decoded(text)).toEqual([{ type: 'paste', text: text.replace(/\r\n?/g, '\n') }]);
});

test('a long unmarked paste is one paste, wherever the reads divide it', () => {
  const decoder = new InputDecoder();
  const line = 'x'.repeat(1023);

  const inputs = [...[`${line}\r`, '\nend', '\r'].flatMap((read) => decoder.decode(read)), ...decoder.flush()];

  expect(inputs).toEqual([{ type: 'paste', text: `${line}\nend\n` }]);
  expect(decoder.decode('\r')).toEqual([{ type: 'key', name: 'enter' }]);
});

test("the mouse and the terminal's answers are not typed", () => {
  expect(decoded('\x1b[<64;5;3M\x1b[<0;1;1m\x1b]11;rgb:ffff/ffff/f0f0\x1b\\\x1b[?997;1n\x1b[?62;4c')).toEqual([
    { type: 'mouse', action: 'wheel-up', x: 4, y: 2 },
    { type: 'background', light: true },
    { type: 'background', light: false },
  ]);
});

test('where a read ends makes no difference', () => {
  const pieces = [...KEYS.map(([bytes]) => bytes), '\x1b[200~a\rb\x1b[201~', '\x1b]11;rgb:00/00/00\x1b\\', '漢'];
  const stream = fc.array(fc.constantFrom(...pieces.filter((piece) => piece !== '\r'))).map((all) => all.join(''));
  fc.assert(
    fc.property(stream, fc.nat(), fc.nat(), (text, a, b) => {
      const [first, second] = [a % (text.length + 1), b % (text.length + 1)].sort((x, y) => x - y);
      expect(decoded(text.slice(0, first), text.slice(first, second), text.slice(second))).toEqual(decoded(text));
    }),
    { numRuns: 500 },
  );
});
