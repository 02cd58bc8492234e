import { existsSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { type BenchReport, benchReport } from '../../bench/bench-report.ts';
import { BenchLedger } from '../../bench/ledger.ts';
import { UsageError } from '../../events/errors.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { runsCsv, standingsCsv } from '../../report/bench/csv.ts';
import { benchHtml } from '../../report/bench/html.ts';
import { benchText } from '../../report/bench/text.ts';
import { jsonText, print, say } from '../print.ts';

/** A format's flag holds a file's name, or true for stdout. */
export interface OutputFlags {
  json?: boolean;
  csv?: string | true;
  runsCsv?: string | true;
  html?: string | true;
}

const FORMATS = [
  { flag: 'csv', extension: '.csv', render: standingsCsv },
  { flag: 'runsCsv', extension: '.csv', render: runsCsv },
  { flag: 'html', extension: '.html', render: benchHtml },
] as const;

/** Checked before any race, so that a bad path costs nothing. */
export function assertWritable(flags: OutputFlags): void {
  if ([flags.json, ...FORMATS.map(({ flag }) => flags[flag])].filter((value) => value === true).length > 1) {
    throw new UsageError('only one format can go to stdout', ['give the others a file, as in --csv table.csv']);
  }
  for (const { flag, extension } of FORMATS) {
    const path = flags[flag];
    if (typeof path !== 'string') continue;
    if (!existsSync(dirname(resolve(path)))) throw new UsageError(`cannot write ${path}: its folder does not exist`);
    if (existsSync(path) && extname(path).toLowerCase() !== extension) {
      throw new UsageError(`cannot write ${path}: it exists, and only a ${extension} file is replaced`);
    }
  }
}

export async function printBench(ledger: BenchLedger, flags: OutputFlags): Promise<BenchReport> {
  const report = benchReport(ledger.plan, await ledger.read());
  const asked = FORMATS.find(({ flag }) => flags[flag] === true);
  if (asked) process.stdout.write(asked.render(report));
  else print(flags.json ? jsonText(report, 2) : benchText(report));

  for (const { flag, render } of FORMATS) {
    const path = flags[flag];
    if (typeof path !== 'string') continue;
    writeFileSync(path, render(report));
    say(`Wrote ${path}.`);
  }
  return report;
}

export async function showBench(id: string, flags: OutputFlags): Promise<void> {
  assertWritable(flags);
  await printBench(BenchLedger.open(loadConfig().storageRoot, id), flags);
}
