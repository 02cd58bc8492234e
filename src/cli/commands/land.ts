import { Command, Option } from 'commander';
import { quote } from 'shlex';
import { decidingDispute } from '../../cohort/state/race-state.ts';
import { UsageError } from '../../events/errors.ts';
import type { Landed } from '../../lanes/race/command.ts';
import { isWithin } from '../../profiles/config/paths.ts';
import { commitLines } from '../../report/race/landing-text.ts';
import { openNamedRace } from '../named-race.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { jsonText, print, say } from '../print.ts';
import { interruptible } from '../signals.ts';

interface LandFlags {
  only?: string[];
  except?: string[];
  branch?: string;
  message?: string;
  edit?: boolean;
  pr?: boolean;
  draft?: boolean;
  includeUncommitted?: boolean;
  workdir?: string;
  json?: boolean;
}

export const command = new Command('land')
  .description('merge the winner into your files, or open a pull request')
  .argument('<id>', RACE_ARGUMENT)
  .argument('[lane]', 'its letter or label (default: the winner)')
  .optionsGroup('Which files:')
  .option('--only <path...>', 'only these files or folders')
  .option('--except <path...>', 'all but these files or folders')
  .optionsGroup('As a commit or a pull request:')
  .option('--branch <name>', 'commit to this new branch, and leave your files alone')
  .option('-m, --message <text>', "the commit's message (default: the race's title and the lane's summary)")
  .addOption(new Option('--edit', "edit the commit's message in $EDITOR").conflicts('json'))
  .option('--pr', 'commit, push and open a pull request through gh; a second time, update it')
  .option('--draft', 'open the pull request as a draft')
  .option('--include-uncommitted', 'let the pull request hold work of yours that the change builds on')
  .optionsGroup('Options:')
  .option('--workdir <dir>', 'the project, if it has moved')
  .option('--json', 'print what was landed as JSON')
  .action(async (id: string, lane: string | undefined, flags: LandFlags) => {
    refuseMisuse(flags);
    const { only, except, branch, draft, includeUncommitted } = flags;
    const race = await openNamedRace(id, 'write', flags.workdir);
    const message = flags.edit
      ? await (await import('../../tui/composer/external-editor.ts')).editCommitMessage(race.state, lane, flags.message)
      : flags.message;
    const pullRequest = flags.pr ? { draft } : undefined;
    // A landing is short and all or nothing, so Ctrl+C lets it finish.
    const landing = await interruptible(() =>
      race.send({ type: 'land', lane, only, except, branch, message, pullRequest, includeUncommitted }),
    );
    const because = lane === undefined && race.state.verdict?.pickedBecause;
    if (because)
      (flags.json ? say : print)(`Any of the tied lanes will do. This takes ${landing.lane}, as ${because}.`);
    if (flags.json) console.log(jsonText(landing, 2));
    else print(describe(landing, race.state.source).join('\n'));

    // A script cannot be asked, so the test that decides is named once the landing can be undone.
    const dispute = decidingDispute(race.state);
    if (dispute && (!dispute.probe || race.state.verdict?.basis === 'probes'))
      say(
        `The verdict rests on ${dispute.probe ? 'a probe' : 'a disputed test'}, "${dispute.test}". To read it: chimera verdict ${race.state.id}`,
      );
  });

function refuseMisuse({ branch, pr, message, edit, draft, includeUncommitted }: LandFlags): void {
  if (!pr && (draft || includeUncommitted))
    throw new UsageError(`${draft ? '--draft' : '--include-uncommitted'} is for a pull request`, ['add --pr']);
  if (!pr && branch === undefined && (edit || message !== undefined))
    throw new UsageError(`${edit ? '--edit' : '-m'} is for a commit`, ['add --branch NAME or --pr']);
}

function describe(landing: Landed, source: string): string[] {
  const { lane, files, branch, token, install } = landing;
  const list = files.map((file) => `  ${file}`);
  const isHere = isWithin(source, process.cwd());
  if (branch !== null) {
    const [first = '', ...rest] = commitLines(landing, isHere ? '' : ` in ${source}`);
    return [files.length > 0 ? first.replace(/\.$/, ':') : first, ...list, ...rest];
  }
  if (token === null) return [`Nothing new to land: your files already have lane ${lane}'s changes.`];
  const undo = `chimera undo ${token}${isHere ? '' : ` --workdir ${quote(source)}`}`;
  const toInstall =
    install.length > 0 ? [`Its dependencies may have changed. In ${source}, run: ${install.join(' && ')}`] : [];
  return [`Landed lane ${lane} in ${source}:`, ...list, `To take it back: ${undo}`, ...toInstall];
}
