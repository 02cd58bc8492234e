import { triedText } from '../../report/race/tried.ts';
import { Pager } from '../dialogs/pager.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { Transcript } from '../transcript/transcript.ts';
import type { SlashCommand } from './command.ts';

async function tryOnAll({ app, race }: RaceViewState, command: string): Promise<void> {
  const output = new Transcript(Infinity, '');
  let phase: 'running' | 'shown' | 'left' = 'running';
  const keep = async (): Promise<void> => {
    await race.send({ type: 'keep_probe', command });
    app.close(pager);
    app.say('Kept as a probe: exit status 0 passes, and 1 fails.', 'good');
  };
  const pager = new Pager(app, output, {
    title: `${command} · running on the base and on every lane`,
    start: 'top',
    plain: true,
    onKeep: () => phase === 'shown' && app.attempt(keep),
    onClose() {
      if (phase === 'running') app.attempt(() => race.send({ type: 'cancel_try' }));
      phase = 'left';
    },
  });
  app.open(pager);
  try {
    const { groups } = await race.send({ type: 'try', command });
    output.write(triedText(groups));
    pager.title = `${app.keys.hints({ keep_probe: 'keep as a probe' })} · ${command}`;
    phase = 'shown';
  } catch (error) {
    if (phase !== 'running') return;
    phase = 'left';
    app.close(pager);
    throw error;
  }
}

export const EXAMINING_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'examine',
    takes: '[SPEC]',
    does: 'have an agent write probes that tell the lanes apart; it costs a turn',
    complete: ({ race }) => [
      ...new Set(race.state.lanes.filter(({ custom }) => !custom).map(({ spec }) => spec.model)),
    ],
    run: ({ race }, spec) => race.send({ type: 'examine', examiner: spec || undefined }),
  },
  {
    name: 'try',
    takes: 'COMMAND',
    does: 'run a command on the base and every lane, and group them by what it printed',
    run: tryOnAll,
  },
];
