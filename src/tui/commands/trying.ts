import type { Lane } from '../../lanes/lane.ts';
import { userEnvironment, without, withoutSecrets } from '../../process/environment.ts';
import { runCommand } from '../../process/run-command.ts';
import { openInEditor } from '../composer/external-editor.ts';
import { Pager } from '../dialogs/pager.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { Transcript } from '../transcript/transcript.ts';
import { laneIds, type SlashCommand } from './command.ts';

const OUTPUT_CHARS = 4_000_000;

/** Runs `work` in a lane's folder, and then saves what the user changed there. */
async function inFolder(view: RaceViewState, name: string, work: (lane: Lane) => Promise<unknown>): Promise<void> {
  const { app, race } = view;
  const { lane } = view.pane(name);
  await race.laneFolder(lane.id);
  const { tree, turns } = lane.state;
  const wasIdle = !race.busy;
  await work(lane);
  if (app.quitting.aborted) return;
  await race.save();
  const edited = wasIdle && lane.state.turns === turns && lane.state.tree !== tree;
  if (edited) app.say(`${lane.id}'s files have changed. /check tests them again.`);
}

async function runIn({ app }: RaceViewState, lane: Lane, command: string): Promise<void> {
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
