import { Command } from 'commander';
import { takeBack } from '../lanes/results/take-back.ts';
import { loadConfig } from '../profiles/config/config.ts';
import { existingFolder } from '../profiles/config/paths.ts';
import { Project } from '../workspace/project.ts';
import { projectOfToken, tookEffect, type Undone } from '../workspace/undo.ts';
import { EXIT } from './exit-status.ts';
import { jsonText, print, say } from './print.ts';
import { interruptible } from './signals.ts';

const ACTIONS = {
  undo: { did: 'Undid', wayBack: 'To restore it: chimera redo' },
  redo: { did: 'Restored', wayBack: 'To take it back: chimera undo' },
};

type Action = keyof typeof ACTIONS;

interface Flags {
  workdir?: string;
  force?: boolean;
  json?: boolean;
}

/** `chimera undo` and `chimera redo`, which differ only in direction. */
export function takeBackCommand(action: Action): Command {
  return new Command(action)
    .argument('[token]', 'an earlier one, by the token that it printed')
    .option('--workdir <dir>', 'the project (default: the current folder)')
    .option('--force', 'replace files in which your later edits conflict; your version is saved')
    .option('--json', `print what was ${action}ne as JSON`)
    .action(async (token: string | undefined, { workdir = '.', force, json }: Flags) => {
      const config = loadConfig();
      const here = await Project.open(existingFolder(workdir), config.storageRoot);
      const project = (token && (await projectOfToken(config.storageRoot, token, { stack: action, here }))) || here;
      const done = await interruptible(() => takeBack({ type: action, token, force }, project, config));
      const changedNothing = !tookEffect(done);
      if (json) console.log(jsonText(done, 2));
      else if (changedNothing) say(`Nothing was changed for ${done.description}.`);
      else print(summary(action, done, project === here ? '' : ` in ${project.root}`));
      for (const note of [...done.notes, ...nextStepHints(action, done)]) say(note);
      if (changedNothing) process.exitCode = EXIT.failed;
    });
}

function summary(action: Action, { description, files, spent, token }: Undone, where: string): string {
  const { did, wayBack } = ACTIONS[action];
  const heading = `${did} ${spent ? '' : 'part of '}${description}${where}:`;
  return [heading, ...files.map((file) => `  ${file}`), `${wayBack} ${token}`].join('\n');
}

function nextStepHints(action: Action, { spent, shared, earlier, token }: Undone): string[] {
  return [
    ...(shared.length > 0 ? [`To replace your version too: chimera ${action} ${token} --force`] : []),
    ...(!spent && earlier ? [`For the one before it: chimera ${action} ${earlier}`] : []),
  ];
}
