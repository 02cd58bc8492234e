import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { LaneEventBody } from '../../src/events/lane-event.ts';
import { stamp } from '../../src/events/loop-event.ts';
import { textsOf } from '../../src/tui/scroll/document.ts';
import { Viewport } from '../../src/tui/scroll/viewport.ts';
import { Transcript } from '../../src/tui/transcript/transcript.ts';
import { LOOK } from './look.ts';

const CALL = { id: '1', name: 'bash', arguments: { command: 'cat /lane/a.txt' } };
const says = (data: string): LaneEventBody => ({ type: 'assistant_chunk', data });

function transcriptOf(events: LaneEventBody[], limit = 100_000): Transcript {
  const transcript = new Transcript(limit, '/lane');
  for (const event of events) transcript.add(stamp(event, 1));
  return transcript;
}

function shown(transcript: Transcript, look = LOOK): string {
  return new Viewport(transcript, 'top').draw({ width: 40, height: 200 }, look).join('\n').trimEnd();
}

test('reasoning and tool calls are folded to a line until asked for', () => {
  const transcript = transcriptOf([
    { type: 'thinking_chunk', data: 'hmm' },
    { type: 'tool_use', data: CALL },
    { type: 'tool_result', data: [CALL, { output: 'one\ntwo\nthree', error: null, success: true }] },
  ]);

  expect(shown(transcript)).toBe('▸ reasoning\n✓ bash cat a.txt');
  expect(shown(transcript, { ...LOOK, reasoning: true, toolLines: 2 }).split('\n')).toEqual([
    '▾ reasoning',
    '  hmm',
    '✓ bash cat a.txt',
    '  │ command: cat /lane/a.txt',
    '  │ one',
    '  │ two',
    '  │ … 1 more line',
  ]);
});

test('a reply shows once, whether or not it was streamed', () => {
  const reply: LaneEventBody = { type: 'assistant', data: { content: 'hello', usage: null } };
  expect(shown(transcriptOf([says('hel'), says('lo'), reply]))).toBe('hello');
  expect(shown(transcriptOf([reply]))).toBe('hello');
});

test('how text is cut into chunks, and when it is looked at, makes no difference', () => {
  const unit = fc.constantFrom('word ', '\n', '```js\n', '```\n', '| a | b |\n', '**', '\x1b[31m', '- ');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), fc.integer({ min: 1, max: 9 }), (text, size) => {
      const piecemeal = transcriptOf([]);
      for (let at = 0; at < text.length; at += size) {
        piecemeal.write(text.slice(at, at + size));
        shown(piecemeal);
      }
      expect(shown(piecemeal)).toBe(shown(transcriptOf([says(text)])));
    }),
  );
});

test.each(['line\n', 'no end of line '])('a flood of %j keeps only its newest part', (piece) => {
  const transcript = transcriptOf([...Array.from({ length: 500 }, () => says(piece.repeat(1000))), says('\nthe end')]);

  const kept = textsOf(transcript);
  expect(kept.at(-1)).toBe('the end');
  expect(kept.join('').length).toBeLessThan(100_000);
});

test('a window that is scrolled back holds still as text arrives, and follows again at the end', () => {
  const transcript = transcriptOf([says('1\n2\n3\n4\n5\n')]);
  const viewport = new Viewport(transcript, 'end');
  const rows = (): string[] => viewport.draw({ width: 10, height: 2 }, LOOK);
  expect(rows()).toEqual(['4', '5']);

  viewport.scrollBy(-2);
  transcript.write('6\n');
  expect(rows()).toEqual(['2', '3']);

  viewport.scrollBy(99);
  transcript.write('7\n');
  expect(rows()).toEqual(['6', '7']);
});

test('a table with no bars at its edges is drawn as one, and a line with a bar in it stays a line', () => {
  const transcript = transcriptOf([says('a | b\n--|--\n1 | 2\n\nls | wc\nends')]);

  expect(shown(transcript)).toBe('a │ b\n──┼──\n1 │ 2\n\nls | wc\nends');
});

test('an agent is said to be ready on its first turn only', () => {
  const transcript = new Transcript(100_000, '/lane');

  for (const turn of [1, 2]) transcript.add(stamp({ type: 'system', data: 'external agent ready' }, turn));

  expect(shown(transcript)).toBe('· external agent ready');
});
