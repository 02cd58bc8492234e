import { appendFileSync, statSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JournalReader } from '../../src/cohort/journal/reader.ts';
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
