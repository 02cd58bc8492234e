import { findLane } from '../../cohort/state/find-lane.ts';
import { lanesAndExaminer } from '../../cohort/state/race-state.ts';
import { showTranscript } from '../dialogs/transcript-pager.ts';
import { themeNames } from '../theme/load-theme.ts';
import { laneIds, type SlashCommand } from './command.ts';

export const SCREEN_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'transcript',
    takes: '[LANE]',
    does: "page through a lane's whole transcript, or the examiner's",
    complete: ({ allPanes }) => allPanes.map(({ lane }) => lane.id),
    run: ({ app, race, watched }, name) =>
      showTranscript(app, race, name ? findLane(lanesAndExaminer(race.state), name) : watched.lane),
  },
  {
    name: 'zoom',
    takes: '[LANE]',
    does: 'give one pane the screen, or go back to all',
    complete: laneIds,
    run(view, name) {
      view.focus = view.panes.indexOf(view.pane(name));
      view.zoomed = name !== '' || !view.zoomed;
    },
  },
  {
    name: 'theme',
    takes: '[NAME|list]',
    does: 'list the themes, or change to one',
    complete: ({ app }) => themeNames(app.config.tui.themeFolders),
    run({ app }, name) {
      const { appearance, config } = app;
      if (name && name !== 'list') appearance.choose(name);
      const colourless = config.env.NO_COLOR ? ' NO_COLOR is set, so every theme shows as mono.' : '';
      app.say(`Theme: ${appearance.name}. Themes: ${themeNames(config.tui.themeFolders).join(', ')}.${colourless}`);
    },
  },
];
