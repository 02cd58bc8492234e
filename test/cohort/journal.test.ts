import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheckpoint } from '../../src/cohort/journal/checkpoint.ts';
import { JournalReader } from '../../src/cohort/journal/reader.ts';
import { linesBackwards } from '../../src/cohort/journal/seek.ts';
import { readTail } from '../../src/cohort/journal/tail.ts';
import { loadRace } from '../../src/cohort/load-race.ts';
import { journalFile, laneFiles } from '../../src/cohort/race-files.ts';
import { RaceRecord } from '../../src/cohort/race-record.ts';
import { conversationDefinition } from '../../src/cohort/state/new-definition.ts';
import { Masker } from '../../src/process/masker.ts';
import { folderWith, read } from '../kit/files.ts';

const KEY = 'sk-live-0123456789abcdef';
const masker = new Masker({ env: { MY_API_KEY: KEY }, secretNames: [] });
const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\r', '\r\n', '\u2028', '\ud800', '\0'));

function newRecord(): RaceRecord {
  const record = new RaceRecord(folderWith(), masker, conversationDefinition('c', '/project', '', '2026-01-01'));
  record.store();
  return record;
}

function note(record: RaceRecord, ...texts: string[]): void {
  for (const data of texts) record.addToLane('A', { type: 'system', data });
  record.journal.flush();
}

async function laneData({ dir }: RaceRecord, after = 0): Promise<unknown[]> {
  const found: unknown[] = [];
  for await (const events of new JournalReader(dir, 'A').read(after)) found.push(...events.map(({ data }) => data));
  return found;
}

test('any text comes back exactly, from any event on', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyText, { minLength: 1 }), fc.nat(5), async (texts, skipped) => {
      const record = newRecord();
      note(record, ...texts);
      expect(await laneData(record, 1 + skipped)).toEqual(texts.slice(skipped));
    }),
    { numRuns: 40 },
  );
});

test('an event far longer than one read comes back whole', async () => {
  const record = newRecord();
  note(record, 'é'.repeat(200_001), 'next');

  expect(await laneData(record)).toEqual(['é'.repeat(200_001), 'next']);
});

test('a journal cut at any byte of its last line keeps its whole lines, and takes more after them', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 60 }), async (lost) => {
      const record = newRecord();
      note(record, 'één');
      const { state } = record;
      note(record, 'twee');
      truncateSync(journalFile(record.dir), statSync(journalFile(record.dir)).size - lost);

      const reopened = new RaceRecord(record.dir, masker, state);
      reopened.store();
      note(reopened, 'drie');
      expect(await laneData(record)).toEqual(['één', 'drie']);
    }),
    { numRuns: 20 },
  );
});

test('a line of the wrong shape is passed over, and so is one that was written twice', async () => {
  const record = newRecord();
  const line = (data: unknown): string =>
    JSON.stringify({ seq: 2, lane: 'A', turn: 1, timestamp: 5, type: 'system', data });
  appendFileSync(journalFile(record.dir), `${line(7)}\n${line('kept')}\r\n${line('kept')}\n`);

  expect(await laneData(record)).toEqual(['kept']);
});

test('a secret is masked wherever a stream is cut into pieces, and no other text is lost', async () => {
  const text = `sk-l is not ${KEY}, nor s${KEY} sk`;
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(text.length)), async (places) => {
      const record = newRecord();
      const cuts = [0, ...places.sort((a, b) => a - b)];
      for (const [at, start] of cuts.entries()) {
        record.addToLane('A', { type: 'assistant_chunk', data: text.slice(start, cuts[at + 1]) });
      }
      note(record, '.');
      expect((await laneData(record)).join('')).toBe('sk-l is not [masked], nor s[masked] sk.');
    }),
    { numRuns: 40 },
  );
});

test('streamed text reaches the disk while the turn goes on, also an end that might have begun a secret', async () => {
  const record = newRecord();

  record.addToLane('A', { type: 'turn_start', data: { task: 'go' } });
  record.addToLane('A', { type: 'assistant_chunk', data: 'half \x1b[2Jof the tas' });

  await expect.poll(() => read(laneFiles(record.dir, 'A').transcript)).toBe('› go\nhalf of the tas');
});

test('a long journal is read from any event on, whatever the lengths of its lines', async () => {
  const record = newRecord();
  const texts = Array.from({ length: 300 }, (_, i) => `${i} \n{"seq":1,${'é'.repeat(i % 50 === 0 ? 200_000 : i * 9)}`);
  note(record, ...texts);

  for (const skipped of [1, 49, 50, 51, 173, 299, 300]) {
    expect(await laneData(record, 1 + skipped)).toEqual(texts.slice(skipped));
  }
});

test('a checkpoint gives the state that the whole journal does, and is not trusted once the journal is cut', async () => {
  const record = newRecord();
  note(record, 'x'.repeat(600_000), 'after the checkpoint');
  const { dir, state } = record;

  expect(readCheckpoint(dir)?.seq).toBe(2);
  expect((await loadRace(dir, masker)).state).toEqual({ ...state, id: basename(dir) });
  truncateSync(journalFile(dir), 5000);
  expect(readCheckpoint(dir)).toBeNull();
});

test("the tail of a long journal has a silent lane's last words, and leaves no gap before what follows", () => {
  const definition = conversationDefinition('c', '/project', '', '2026-01-01');
  const lanes = definition.lanes.flatMap((lane) => [lane, { ...lane, id: 'B' }]);
  const record = new RaceRecord(folderWith(), masker, { ...definition, lanes });
  record.store();
  record.addToLane('B', { type: 'system', data: 'last words' });
  for (let i = 0; i < 2000; i++) record.addToLane('A', { type: 'assistant_chunk', data: `${'word '.repeat(200)}\n` });
  record.journal.flush();

  const { after, lanes: tails } = readTail(record.dir, ['A', 'B'], record.state.seq);

  expect(after).toBeGreaterThan(1500);
  expect(tails.get('B')).toMatchObject({ isWhole: true, events: [{ data: 'last words' }] });
  expect(tails.get('A')?.isWhole).toBe(false);
  expect(tails.get('A')?.events.at(-1)?.seq).toBe(after);
});

test('a file read backwards gives its lines, however they lie across the reads', () => {
  const line = fc.tuple(fc.constantFrom('', 'a', 'é', '漢😀'), fc.constantFrom(1, 50, 40_000, 150_000));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), (parts) => {
      const lines = parts.map(([text, times]) => text.repeat(times));
      const path = join(folderWith({ file: lines.join('\n') }), 'file');

      const found = [...linesBackwards(path, statSync(path).size, 0)].reverse();

      expect(found.map(({ text }) => text).join('\n') === lines.join('\n')).toBe(true);
      expect(found.map(({ position }) => position)).toEqual(
        lines.map((_, at) => Buffer.byteLength([...lines.slice(0, at), ''].join('\n'))),
      );
    }),
    { numRuns: 25 },
  );
});
