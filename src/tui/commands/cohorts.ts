import { listCohorts } from '../../cohort/listing.ts';
import { RefusedError } from '../../events/errors.ts';
import { findRace } from '../../lanes/race/find-race.ts';
import { resumeRace } from '../../lanes/race/open-race.ts';
import { CohortPicker } from '../dialogs/cohort-picker.ts';
import { askToQuit } from '../dialogs/quit-question.ts';
import type { RaceViewState } from '../race/view-state.ts';
import type { SlashCommand } from './command.ts';

/** The open race stays on screen until the other one is known to work. If it is running, it goes on. */
async function resume({ app, race, options, switchTo }: RaceViewState, name: string): Promise<void> {
  const { id } = await findRace(app.config.storageRoot, name, race.state.source, 'write');
  if (id === race.state.id) throw new RefusedError('that is the race on screen');
  const found = await app.races.open(id);
  const next = found.isBusy || found.isTethered ? found : (await resumeRace(id, options)).useOwnProcess('tethered');
  if (app.quitting.aborted) return next.close();
  switchTo(next);
}

async function detach({ app, race }: RaceViewState): Promise<void> {
  if (!race.canDetach) throw new RefusedError('this round runs inside this command, so it cannot be detached');
  await race.detach();
  await askToQuit(app);
}

async function pick(view: RaceViewState): Promise<void> {
  const { app } = view;
  const cohorts = await listCohorts(app.config.storageRoot, (fault) => app.say(fault, 'warn'));
  app.open(new CohortPicker(app, cohorts, (id) => app.attempt(() => resume(view, id))));
}

export const COHORT_COMMANDS: readonly SlashCommand[] = [
  { name: 'detach', does: 'quit, and leave the race running; `chimera attach` comes back', run: detach },
  { name: 'races', does: "the list of this project's races; this one goes on", run: (view) => view.switchTo('list') },
  { name: 'cohorts', does: 'filter, preview and resume past races', run: pick },
  {
    name: 'resume',
    takes: '[ID]',
    does: 'turn to another race: an id, a part of one, or last',
    run: (view, id) => (id ? resume(view, id) : pick(view)),
  },
  {
    name: 'export',
    does: 'save the race now, and say where it is',
    async run({ app, race }) {
      if (race.state.title === null) throw new RefusedError('there is nothing to save before the first task');
      await race.send({ type: 'refresh' });
      app.say(`Saved in ${race.dir}\n\`chimera cohorts export ${race.state.id}\` makes a zip of it.`);
    },
  },
];
