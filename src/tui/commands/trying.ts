import type { RaceLane } from '../../cohort/state/race-state.ts';
import type { LaneFolderReply } from '../../lanes/race/command.ts';
import { userEnvironment, without, withoutSecrets } from '../../process/environment.ts';
import { runCommand } from '../../process/run-command.ts';
import { openInEditor } from '../composer/external-editor.ts';
import { Pager } from '../dialogs/pager.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { Transcript } from '../transcript/transcript.ts';
import { laneIds, type SlashCommand } from './command.ts';

const OUTPUT_CHARS = 4_000_000;

type OpenLane = Pick<RaceLane, 'id' | 'label'> & LaneFolderReply;

/** Runs `work` in a lane's folder, and then saves what the user changed there. */
async function inFolder(view: RaceViewState, name: string, work: (lane: OpenLane) => Promise<unknown>): Promise<void> {
  const { app, race } = view;
  const pane = view.pane(name);
  const folder = await race.send({ type: 'open_folder', lane: pane.lane.id });
  const { id, label, state: before } = pane.lane;
  const wasIdle = !race.isBusy;
  await work({ id, label, ...folder });
  if (app.quitting.aborted) return;
  await race.send({ type: 'refresh' });
  const { tree, turns } = pane.lane.state;
  if (wasIdle && turns === before.turns && tree !== before.tree)
    app.say(`${id}'s files have changed. /check tests them again.`);
}

async function runIn({ app }: RaceViewState, lane: OpenLane, command: string): Promise<void> {
  const output = new Transcript(OUTPUT_CHARS, '');
  const stop = new AbortController();
  const name = `${lane.id} ${lane.label} · ${command}`;
  const pager = new Pager(app, output, {
    title: `${name} · running`,
    start: 'end',
    plain: true,
    onClose: () => stop.abort(),
  });
  app.open(pager);
  const { exitCode } = await runCommand(command, {
    cwd: lane.workdir,
    env: {
      ...withoutSecrets(without(userEnvironment(), app.config.secretNames), app.config.race.passEnv),
      ...lane.env,
    },
    signal: stop.signal,
    onOutput: (text) => {
      output.write(text);
      app.clock.soon();
    },
  });
  pager.title = `${name} · ${exitCode === null ? 'ended by a signal' : `exit status ${exitCode}`}`;
}

export const TRYING_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'run',
    takes: 'COMMAND',
    does: "run a command in the focused lane's folder; leaving the page ends it",
    run: (view, command) => inFolder(view, '', (lane) => runIn(view, lane, command)),
  },
  {
    name: 'shell',
    takes: '[LANE]',
    does: "open $SHELL in a lane's folder",
    complete: laneIds,
    run: (view, name) =>
      inFolder(view, name, ({ id, workdir, env: own }) => {
        const env = { ...userEnvironment(), ...own };
        const greet = 'printf "%s\\n" "$1"; exec "$2"';
        const command = [
          '/bin/sh',
          '-c',
          greet,
          'sh',
          `Lane ${id}'s folder. \`exit\` goes back.`,
          env.SHELL || '/bin/sh',
        ];
        return view.app.terminal.lend(command, { cwd: workdir, env });
      }),
  },
  {
    name: 'open',
    takes: '[LANE]',
    does: "open a lane's folder in $EDITOR",
    complete: laneIds,
    run: (view, name) => inFolder(view, name, ({ workdir, env }) => openInEditor(view.app, workdir, workdir, env)),
  },
];
