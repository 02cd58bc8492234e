import { listCohorts } from '../../cohort/listing.ts';
import { RefusedError } from '../../events/errors.ts';
import { findRace } from '../../lanes/race/find-race.ts';
import { resumeRace } from '../../lanes/race/open-race.ts';
import { CohortPicker } from '../dialogs/cohort-picker.ts';
import type { RaceViewState } from '../race/view-state.ts';
import type { SlashCommand } from './command.ts';

/** The open race stays open until the other one is known to work. */
async function resume({ app, race, options, switchTo }: RaceViewState, name: string): Promise<void> {
  if (race.isBusy) throw new RefusedError(`this race is still ${race.state.phase}`, ['wait for it, or /cancel it']);
  const { id } = await findRace(app.config.storageRoot, name, race.state.source, 'write');
  if (id === race.state.id) throw new RefusedError('that is the race on screen');
  const next = await resumeRace(id, options);
  if (app.quitting.aborted) return next.close();
  app.messages.dismiss();
  switchTo(next);
}

async function pick(view: RaceViewState): Promise<void> {
  const { app } = view;
  const cohorts = await listCohorts(app.config.storageRoot, (fault) => app.say(fault, 'warn'));
  app.open(new CohortPicker(app, cohorts, (id) => app.attempt(() => resume(view, id))));
}

export const COHORT_COMMANDS: readonly SlashCommand[] = [
  { name: 'cohorts', does: 'filter, preview and resume past races', run: pick },
  {
    name: 'resume',
    takes: '[ID]',
    does: 'turn to another cohort: an id, a part of one, or last',
    run: (view, id) => (id ? resume(view, id) : pick(view)),
  },
  {
    name: 'export',
    does: 'save the cohort now, and say where it is',
    async run({ app, race }) {
      if (race.state.title === null) throw new RefusedError('there is nothing to save before the first task');
      await race.send({ type: 'refresh' });
      app.say(`Saved in ${race.dir}\n\`chimera cohorts export ${race.state.id}\` makes a zip of it.`);
    },
  },
];
