import { InvalidArgumentError, Option } from 'commander';

function numberWhere(holds: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    if (text.trim() === '' || !holds(Number(text))) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return Number(text);
  };
}

export const wholeNumber = numberWhere(Number.isInteger, 'a whole number');
export const count = numberWhere((value) => Number.isInteger(value) && value > 0, 'a whole number above 0');
export const seconds = numberWhere((value) => Number.isFinite(value) && value > 0, 'a number of seconds above 0');

export const RACE_ARGUMENT = "a race's id, a part of one, or `last`, which is this project's newest";

export interface CheckFlags {
  check?: string | false;
  checkTimeout?: number;
  junit?: string;
  hiddenTests?: string;
  judge?: string;
}

export function examinerOption(): Option {
  return new Option('--examiner <spec>', 'an agent that settles a tie by writing probes').helpGroup('The verdict:');
}

/** The flags that say how results are checked, the same on every command that checks. */
export function checkOptions(): Option[] {
  return [
    new Option('--check <command>', 'the command that tests a result (default: from the config or the project)'),
    new Option('--no-check', 'run no check'),
    new Option('--check-timeout <seconds>', 'the time limit of each check (default: 900)').argParser(seconds),
    new Option('--junit <glob>', 'where the check writes JUnit XML, which gives the result of each test'),
    new Option('--hidden-tests <dir>', 'tests that no lane sees, copied over each result'),
    new Option('--judge <model>', "add a model's opinion of the diffs; it never outranks a test"),
  ].map((option) => option.helpGroup('The verdict:'));
}
