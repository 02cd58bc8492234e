import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TranscriptText as StoredTranscript } from '../../src/cohort/journal/transcript-text.ts';
import { addToBlocks, type Block, newBlockList } from '../../src/events/block-list.ts';
import type { LaneEventBody } from '../../src/events/lane-event.ts';
import { stamp } from '../../src/events/loop-event.ts';
import { textsOf } from '../../src/tui/scroll/document.ts';
import { Transcript as TerminalTranscript } from '../../src/tui/transcript/transcript.ts';

function blocksOf(events: LaneEventBody[]): Block[] {
  const list = newBlockList();
  for (const event of events) addToBlocks(list, stamp(event, 1));
  return list.blocks;
}

const chunk = (data: string): LaneEventBody => ({ type: 'assistant_chunk', data });
const whole = (content: string): LaneEventBody => ({ type: 'assistant', data: { content, usage: null } });

test('text shows once, whether it was streamed or came whole', () => {
  const blocks = blocksOf([chunk('one '), chunk('two'), whole('one two'), whole('three'), chunk('four')]);

  expect(blocks).toMatchObject([{ text: 'one two' }, { text: 'three' }, { text: 'four' }]);
});

test('results find their calls in any order', () => {
  const [a, b] = [
    { id: 'a', name: 'read', arguments: {} },
    { id: 'b', name: 'read', arguments: {} },
  ];
  const outcome = { output: 'of a', error: null, success: true };

  const blocks = blocksOf([
    { type: 'tool_use', data: a },
    { type: 'tool_use', data: b },
    { type: 'tool_result', data: [a, outcome] },
  ]);

  expect(blocks).toMatchObject([
    { call: a, outcome },
    { call: b, outcome: null },
  ]);
});

test('a flood keeps only its end', () => {
  const notes = Array.from({ length: 10_000 }, (): LaneEventBody => ({ type: 'system', data: 'note' }));

  const text = JSON.stringify(blocksOf([...notes, ...Array(1000).fill(chunk('x'.repeat(5000))), chunk('the end')]));

  expect(text.length).toBeLessThan(400_000);
  expect(text).toMatch(/only in the journal.*the end/);
});

test('a steering message and a later task are in the list, in the released shape; the first task is not', () => {
  const blocks = blocksOf([
    { type: 'turn_start', data: { task: 'first' } },
    chunk('work'),
    { type: 'message', data: { text: 'use tabs', as: 'steer' } },
    chunk('ing'),
    whole('working'),
    { type: 'turn_start', data: { task: 'second' } },
    { type: 'thinking_chunk', data: 'hmm' },
  ]);

  expect(blocks).toEqual([
    { kind: 'text', text: 'work', growing: false },
    { kind: 'user', text: 'use tabs' },
    { kind: 'text', text: 'ing', growing: false },
    { kind: 'user', text: 'second' },
    { kind: 'thinking', text: 'hmm', growing: true },
  ]);
});

test('a call that is announced again is one block, and a later turn may use its id for another', () => {
  const call = (path?: string): LaneEventBody => ({
    type: 'tool_use',
    data: { id: '1', name: 'read', arguments: { path } },
  });

  const blocks = blocksOf([call(), call('a'), { type: 'turn_start', data: { task: 'again' } }, call('b')]);

  expect(blocks).toMatchObject([{ call: { arguments: { path: 'a' } } }, { call: { arguments: { path: 'b' } } }]);
});

test('the page, the terminal and the stored transcript show each thing once, in the same order', () => {
  const outcome = { output: '', error: null, success: true };
  const callOf = (id: string) => ({ id, name: id, arguments: {} });
  const steps: ((word: string) => LaneEventBody[])[] = [
    (word) => [chunk(word.slice(0, 2)), chunk(word.slice(2)), whole(word)],
    (word) => [chunk(word), { type: 'thinking_chunk', data: 'hmm' }, whole(word)],
    (word) => [chunk(''), whole(word)],
    (word) => [{ type: 'message', data: { text: word, as: 'steer' } }],
    (word) => [{ type: 'system', data: word }],
    (word) => [{ type: 'error', data: word }],
    (word) => [{ type: 'tool_use', data: callOf(word) }],
    (word) => [{ type: 'tool_result', data: [callOf(word), outcome] }],
    (word) => [
      { type: 'tool_use', data: callOf(word) },
      { type: 'tool_result', data: [callOf(word), outcome] },
    ],
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...steps), { minLength: 1 }), (chosen) => {
      const events = chosen.flatMap((step, at) => step(`word${at}`));
      const [stored, terminal] = [new StoredTranscript(), new TerminalTranscript(Infinity, '')];
      for (const event of events) terminal.add(stamp(event, 1));

      const views = [
        blocksOf(events).map((block) => (block.kind === 'tool' ? block.call.name : block.text)),
        textsOf(terminal),
        events.map((event) => stored.add(stamp(event, 1))),
      ];

      for (const texts of views) expect(texts.join('').match(/word\d+/g)).toEqual(chosen.map((_, at) => `word${at}`));
    }),
  );
});
