import { Command } from 'commander';
import { undoIn } from '../../lanes/landing.ts';
import { existingFolder } from '../../lanes/new-cohort.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { Project } from '../../workspace/project.ts';
import { projectOfToken } from '../../workspace/undo.ts';
import { jsonText, print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

export const command = new Command('undo')
  .description('take back the last landing or in-place turn in this project')
  .argument('[token]', 'an earlier one, by the token that it printed')
  .option('--workdir <dir>', 'the project (default: the current folder)')
  .option('--json', 'print what was undone as JSON')
  .action(async (token: string | undefined, flags: { workdir?: string; json?: boolean }) => {
    const config = loadConfig();
    const project =
      (token !== undefined && (await projectOfToken(config.storageRoot, token))) ||
      (await Project.open(existingFolder(flags.workdir ?? '.'), config.storageRoot));
    const undone = await interruptible(() => undoIn(project, config, token));
    if (undone.leftAlone.length > 0)
      say(`Left as they are, since the snapshot did not hold them: ${undone.leftAlone.join(', ')}`);
    if (flags.json) console.log(jsonText(undone, 2));
    else print([`Undid ${undone.description}:`, ...undone.files.map((file) => `  ${file}`)].join('\n'));
  });
