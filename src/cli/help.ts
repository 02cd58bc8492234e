import type { Command } from 'commander';

/** Every command under its heading in `chimera --help`, with its examples. Each is a file in commands/. */
const GROUPS: Record<string, Record<string, string[]>> = {
  'Everyday commands:': {
    race: [
      'chimera race "fix the rounding"',
      'chimera race --detach --models ext:claude,ext:codex "fix the rounding"',
      'chimera race --resume last --fork B "now add a test for negative amounts"',
    ],
    attach: ['chimera attach last'],
    diff: ['chimera diff last B', 'chimera diff last A B'],
    verdict: ['chimera verdict last --examine', 'chimera verdict last --right "rounds a half up"'],
    land: ['chimera land last', 'chimera land last B --only src', 'chimera land last --pr --draft'],
    undo: ['chimera undo'],
    doctor: ['chimera doctor'],
    demo: ['chimera demo'],
  },
  'Commands for a race in the background:': {
    ps: ['chimera ps --all'],
    send: ['chimera send last "keep the old API"', 'chimera send last --lane A "yes, round it up"'],
    wait: ['chimera wait last --json'],
    stop: ['chimera stop last'],
  },
  'Commands for results:': {
    try: [
      'chimera try last -- node cli.js round 2.5',
      "chimera try last --keep half-up -- 'node cli.js round 2.5 | grep -x 3'",
    ],
    path: ['chimera path last B'],
    redo: ['chimera redo'],
    cohorts: ['chimera cohorts', 'chimera cohorts show last --markdown'],
  },
  'Commands that compare agents:': {
    stats: ['chimera stats --here --days 30'],
    bench: ['chimera bench init ../suite.toml', 'chimera bench ../suite.toml --models ext:claude,ext:codex --repeat 3'],
    worker: ['chimera worker --queue redis://127.0.0.1:6379 --jobs 2'],
  },
  'Other commands:': {
    code: [
      'chimera code --models ext:claude,ext:codex --json "fix the rounding"',
      'chimera code --model glm-5.2 "rename round to roundHalfUp"',
    ],
    serve: ['chimera serve --port 8080'],
    mcp: [],
    memory: ['chimera memory list'],
    completion: [],
  },
};

const [EVERYDAY] = Object.keys(GROUPS);

export const COMMAND_HELP = Object.entries(GROUPS).flatMap(([heading, commands]) =>
  Object.entries(commands).map(([name, examples]) => ({ name, heading, examples })),
);

const AFTER_COMMANDS = `
On a terminal, \`chimera\` alone lists this project's races.
\`chimera COMMAND --help\` gives a command's flags and more examples.`;

/** Adds `commands` to `program` under their headings. The list shows an example of each everyday one. */
export function addWithHelp(program: Command, commands: Command[]): void {
  for (const { name, heading, examples } of COMMAND_HELP) {
    const command = commands.find((each) => each.name() === name);
    if (!command) continue;
    if (heading === EVERYDAY) command.summary(`${command.description()}\n$ ${examples[0]}`);
    if (examples.length > 0) command.addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
    program.addCommand(command.helpGroup(heading));
  }
  program
    .commandsGroup('Other commands:')
    .helpCommand('help [command]', "print a command's help")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', AFTER_COMMANDS);
}
