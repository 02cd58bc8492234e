import type { Command, Option } from 'commander';
import { cohortIds } from '../../cohort/id.ts';
import { listCohorts } from '../../cohort/listing.ts';
import { findRace } from '../../lanes/race/find-race.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { PRESETS } from '../../profiles/models/presets.ts';
import { runnableLanes } from '../../profiles/specs/choices.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { buildProgram } from '../program.ts';

const MAX_COHORTS = 30;

/** Where the words before the cursor lead: to a command, past its arguments so far, perhaps to an option's value. */
interface Cursor {
  command: Command;
  given: string[];
  option: Option | undefined;
}

function follow(program: Command, words: readonly string[]): Cursor {
  let cursor: Cursor = { command: program, given: [], option: undefined };
  for (const word of words) {
    const { command, given, option } = cursor;
    const inner = command.commands.find((each) => each.name() === word || each.aliases().includes(word));
    const named = command.options.find(({ long, short }) => word === long || word === short);
    if (option) cursor.option = undefined;
    else if (word.startsWith('-')) cursor.option = named?.required ? named : undefined;
    else if (inner && given.length === 0) cursor = { command: inner, given: [], option: undefined };
    else given.push(word);
  }
  return cursor;
}

function cohorts(): string[] {
  return ['last', ...cohortIds(loadConfig().storageRoot).slice(0, MAX_COHORTS)];
}

async function lanesOf(name: string): Promise<string[]> {
  const { storageRoot } = loadConfig();
  const found = await findRace(storageRoot, name, process.cwd(), 'read').catch(() => null);
  return (await listCohorts(storageRoot)).find(({ id }) => id === found?.id)?.lanes.map(({ id }) => id) ?? [];
}

function optionValues({ long, argChoices }: Option, typed: string): readonly string[] {
  if (long === '--resume') return cohorts();
  if (long === '--preset') return Object.keys(PRESETS);
  if (long !== '--models') return argChoices ?? [];
  const earlier = typed.slice(0, typed.lastIndexOf(',') + 1);
  return runnableLanes(loadConfig()).map(({ spec }) => earlier + spec);
}

async function argumentValues({ command, given }: Cursor): Promise<readonly string[]> {
  const argument = command.registeredArguments[given.length];
  const inner = given.length === 0 ? command.commands.map((each) => each.name()) : [];
  if (argument?.name() === 'id' && argument.description === RACE_ARGUMENT) return cohorts();
  if (argument?.name() === 'lane' || argument?.name() === 'other') return lanesOf(given[0] ?? '');
  return [...inner, ...(argument?.argChoices ?? [])];
}

/** What could finish the last word of a command line. */
export async function candidatesFor(line: string): Promise<string[]> {
  const words = line.trimStart().split(/\s+/).slice(1);
  const typed = words.pop() ?? '';
  const cursor = follow(await buildProgram(), words);
  const flags = cursor.command.options.flatMap(({ hidden, long }) => (hidden || !long ? [] : long));
  let all: readonly string[];
  if (cursor.option) all = optionValues(cursor.option, typed);
  else all = typed.startsWith('-') ? [...flags, '--help'] : await argumentValues(cursor);
  return all.filter((candidate) => candidate.startsWith(typed));
}
