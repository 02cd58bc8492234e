import { COMMANDS } from '../commands/registry.ts';
import type { Composer } from '../composer/composer.ts';
import { editInEditor } from '../composer/external-editor.ts';
import { showHelp } from '../dialogs/help.ts';
import { askToQuit } from '../dialogs/quit-question.ts';
import { showTranscript } from '../dialogs/transcript-pager.ts';
import type { ActionIn } from '../keys/actions.ts';
import { openReview } from '../review/open-review.ts';
import { cycle } from '../text/list.ts';
import { hasSidebar } from './sidebar.ts';
import type { RaceViewState } from './view-state.ts';

const EXPANDED_TOOL_LINES = 20;

function moveFocus(view: RaceViewState, step: number): void {
  view.focus = cycle(view.focus, step, view.panes.length);
}

function copyFrom({ app, watched }: RaceViewState): void {
  const text = watched.viewport.selectedText ?? watched.lane.state.answer;
  if (text) app.copy(text);
  else app.say('nothing to copy: drag over a pane to select, or wait for an answer');
}

/** What each key of the race does. Suspending works in every view, so it is the app's. */
export const RACE_KEYS: Record<
  Exclude<ActionIn<'race'>, 'suspend'>,
  (view: RaceViewState, composer: Composer) => unknown
> = {
  cancel_all: ({ app, race }, composer) => {
    const again = `${app.keys.keysOf('cancel_all')[0]} again quits`;
    app.messages.dismiss();
    app.say(race.isBusy ? `cancelling; ${again}` : again);
    return race.isBusy ? race.send({ type: 'cancel' }) : composer.set('');
  },
  quit: ({ app }) => askToQuit(app),
  show_races: (view) => view.switchTo('list'),
  cancel_focused: ({ race, focused, watched }) =>
    race.send({ type: 'cancel', lanes: watched === focused ? [focused.lane.id] : undefined }),
  show_results: (view) => openReview(view),
  toggle_broadcast: ({ race }) =>
    race.send({ type: 'configure', routing: race.state.routing === 'broadcast' ? 'targeted' : 'broadcast' }),
  smart_tab: (view, composer) => (composer.hasMenu ? composer.accept() : moveFocus(view, 1)),
  focus_prev_lane: (view) => moveFocus(view, -1),
  toggle_zoom: (view) => {
    view.zoomed = !view.zoomed;
  },
  toggle_reasoning: ({ app: { appearance } }) => appearance.change({ reasoning: !appearance.display.reasoning }),
  toggle_expand: ({ app: { appearance } }) =>
    appearance.change({ toolLines: appearance.display.toolLines > 0 ? 0 : EXPANDED_TOOL_LINES }),
  toggle_sidebar: (view) => {
    view.sidebar = !hasSidebar(view, view.app.terminal.screen.size.width);
  },
  scroll_up: ({ watched }) => watched.viewport.scrollPages(-1),
  scroll_down: ({ watched }) => watched.viewport.scrollPages(1),
  dismiss: ({ app, allPanes }, composer) => {
    if (composer.hasMenu) return composer.closeMenu();
    app.messages.dismiss();
    for (const { viewport } of allPanes) viewport.follow();
  },
  show_transcript: ({ app, race, watched }) => showTranscript(app, race, watched.lane),
  search_transcript: ({ app, race, watched }) => showTranscript(app, race, watched.lane).controls.startSearch(),
  copy_selection: copyFrom,
  clear_focused: ({ race, focused }) => race.send({ type: 'clear', lane: focused.lane.id }),
  clear_lane: ({ app, focused }) => {
    focused.transcript.clear();
    app.terminal.screen.invalidate();
  },
  open_editor: async ({ app }, composer) => composer.set(await editInEditor(app, composer.editor.text)),
  show_help: ({ app }) => showHelp(app, COMMANDS),
};
