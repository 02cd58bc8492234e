import { plainText } from '../events/plain-text.ts';
import type { RaceClient } from '../lanes/race/client.ts';

/** A line for a person, on stderr so that stdout holds only what was asked for. */
export function say(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${plainText(text)}\n`);
}

/** JSON.stringify lets through the C1 controls, some of which terminals obey. */
export function jsonText(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);
}

export async function printReport(race: RaceClient, json = false): Promise<void> {
  const report = race.masker.data(race.report());
  const text = json ? jsonText(report, 2) : (await import('../report/text.ts')).raceText(report).trimEnd();
  process.stdout.write(`${text}\n`);
}
