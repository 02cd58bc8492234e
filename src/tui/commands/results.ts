import { redoLast, undoLast } from '../review/landing.ts';
import { openReview } from '../review/open-review.ts';
import { firstWord, laneIds, type SlashCommand } from './command.ts';

export const RESULT_COMMANDS: readonly SlashCommand[] = [
  { name: 'undo', does: 'take back the last landing or in-place turn', run: undoLast },
  { name: 'redo', does: 'take back the last undo', run: redoLast },
  {
    name: 'results',
    takes: '[LANE [LANE]]',
    does: "review a lane's diff, against the base or the second lane",
    complete: laneIds,
    run(view, argument) {
      const [pane, against] = firstWord(argument).map((name) => (name ? view.pane(name) : undefined));
      openReview(view, { pane, against: against ?? null });
    },
  },
  { name: 'summary', does: 'the verdict, with the lanes ranked', run: (view) => openReview(view, { page: 'verdict' }) },
  { name: 'retry', does: 'send each failing lane what failed it', run: ({ race }) => race.send({ type: 'retry' }) },
  {
    name: 'check',
    does: 'check the lanes again, edits by hand included',
    run: ({ race }) => race.send({ type: 'recheck' }),
  },
  {
    name: 'skip-checks',
    does: "end this round's checks; the lanes go on, and are not verified",
    run: ({ race }) => race.send({ type: 'skip_checks' }),
  },
  {
    name: 'fork',
    takes: 'LANE',
    does: "start the next round with every lane on this lane's result",
    complete: laneIds,
    async run(view, name) {
      const { id } = view.pane(name).lane;
      await view.race.send({ type: 'fork', lane: id });
      view.app.say(`Every lane now has ${id}'s files. Type the next task.`, 'good');
    },
  },
];
