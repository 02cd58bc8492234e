import type { Command } from 'commander';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { COMMAND_HELP } from '../../src/cli/help.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { folderWith } from '../kit/files.ts';
import { newUser } from '../kit/user.ts';

const withInner = (command: Command): Command[] => [command, ...command.commands.flatMap(withInner)];

const program = await buildProgram();

async function sectionsOf(...words: string[]): Promise<string[]> {
  return (await newUser().run(folderWith(), [...words, '--help'])).stdout.split('\n\n');
}

test('the everyday commands come first, each with an example', async () => {
  const [everyday = ''] = (await sectionsOf()).filter((section) => /^.*commands.*:\n/i.test(section));

  const names = everyday.match(/(?<=^ {2})\w+/gm);
  expect(names).toEqual(['race', 'attach', 'diff', 'verdict', 'land', 'undo', 'doctor', 'demo']);
  expect(everyday.match(/(?<=\$ chimera )\w+/g)).toEqual(names);
});

test('the everyday flags of a race come first, each with an example', async () => {
  const [everyday = ''] = (await sectionsOf('race')).filter((section) => section.includes('\n  --'));

  const flags = everyday.match(/(?<=^ {2})--\w+/gm);
  expect(flags).toEqual(expect.arrayContaining(['--models', '--check', '--budget']));
  expect(everyday.match(/(?<=as in: )--\w+/g)).toEqual(flags);
});

test('every example is a command line that its command takes', async () => {
  let called = '';
  for (const command of withInner(program).slice(1)) {
    command.action(() => {
      called = command.name();
    });
  }
  const ofFlags = program.commands[0]?.options.flatMap(({ description }) => description.split('as in: ').slice(1));
  const examples = [
    ...COMMAND_HELP.flatMap(({ examples }) => examples),
    ...(ofFlags ?? []).map((flag) => `chimera race ${flag}`),
  ];

  for (const example of examples) {
    called = '';
    await program.parseAsync(split(example).slice(1), { from: 'user' });
    expect(split(example)).toContain(called);
  }
});

test('the help says "cohort" only in the names of a command and a flag', () => {
  const help = withInner(program).map((command) => command.helpInformation());

  expect(help.join('\n').replace(/(chimera|--list-|\n )\s*cohorts/g, '')).not.toMatch(/cohort|multiplexer/i);
});
