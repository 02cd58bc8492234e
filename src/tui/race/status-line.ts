import { basename } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { activeSeconds, lanesAndExaminer } from '../../cohort/state/race-state.ts';
import { addFigures, showCost, showCount, showSeconds } from '../../events/figure.ts';
import { totalsOf } from '../../events/lane-state.ts';
import { oneLine } from '../../events/plain-text.ts';
import { addTotals, NO_TOTALS, type Totals } from '../../events/totals.ts';
import type { RaceClient } from '../../lanes/race/client.ts';
import { showBudget } from '../../profiles/config/budget.ts';
import type { StatusItem } from '../../profiles/config/config.ts';
import { cellsOf } from '../../report/cells.ts';
import { runningChecksLine } from '../../report/race/running-checks.ts';
import { type Line, span, textOf } from '../text/line.ts';
import { clip } from '../text/width.ts';
import type { RaceViewState } from './view-state.ts';
import { finishedLanes } from './window-title.ts';

const ALONE: readonly StatusItem[] = ['model', 'context-used', 'cost', 'budget', 'run-state'];
const RACING: readonly StatusItem[] = ['task', 'progress', 'cost', 'budget', 'elapsed', 'run-state', 'mode', 'hint'];
const BETWEEN = ' · ';
const MIN_TASK_WIDTH = 12;
const SLOW_CHECK_MS = 1000;

export function raceTotals(race: RaceClient): Totals {
  return lanesAndExaminer(race.state)
    .map(({ state }) => totalsOf(state))
    .reduce(addTotals, NO_TOTALS);
}

function contextUsed({ focused }: RaceViewState): string {
  const { context } = focused.lane.state;
  if (!context) return '';
  if (context.window) return `context ${Math.round((100 * context.tokens) / context.window)}%`;
  return `context ${showCount({ value: context.tokens, partial: false })}`;
}

function budgets({ race, focused }: RaceViewState): string {
  const limits = { budget: showBudget(race.state.budget), 'lane budget': showBudget(focused.lane.budget) };
  return Object.entries(limits)
    .flatMap(([name, limit]) => (limit === 'off' ? [] : `${name} ${limit}`))
    .join(BETWEEN);
}

function tokens({ race }: RaceViewState): string {
  const { tokensIn, tokensOut } = raceTotals(race);
  return `${showCount(addFigures(tokensIn, tokensOut))} tokens`;
}

/** Checks also run while lanes work. A row for them would come and go, and move the panes each time. */
function runState({ race: { state } }: RaceViewState): string {
  if (state.phase !== 'running') return state.phase;
  const now = Date.now();
  const runningChecks = state.runningChecks.filter(({ since }) => now - since >= SLOW_CHECK_MS).slice(0, 1);
  const checks = state.checksSkipped ? 'checks skipped' : runningChecksLine({ runningChecks }, now);
  return [state.phase, checks].filter(Boolean).join(BETWEEN);
}

/** An item with nothing to say is left out. */
export const STATUS_TEXTS: Record<StatusItem, (view: RaceViewState) => string> = {
  model: ({ focused: { lane } }) => lane.state.session?.model ?? lane.label,
  reasoning: ({ app }) => `reasoning ${app.appearance.display.reasoning ? 'shown' : 'folded'}`,
  project: ({ race }) => basename(race.state.source),
  git: ({ branch }) => branch ?? '',
  'run-state': runState,
  'context-used': contextUsed,
  tokens,
  cost: ({ race }) => showCost(raceTotals(race).costUsd).replace(/^–$/, 'cost –'),
  budget: budgets,
  progress: ({ race }) => finishedLanes(race),
  task: ({ race }) => race.state.title ?? '',
  elapsed: ({ race }) => showSeconds(activeSeconds(race.state)),
  mode: ({ race }) => race.state.routing,
  hint: ({ app: { keys }, race }) =>
    keys.hints(
      race.isBusy
        ? { cancel_all: 'cancel', show_races: 'races', show_help: 'help' }
        : { show_results: 'review', show_help: 'help' },
    ),
  version: () => `v${manifest.version}`,
};

export function statusItems({ app, panes }: RaceViewState): readonly StatusItem[] {
  return app.config.tui.statusLine ?? (panes.length > 1 ? RACING : ALONE);
}

/** The task takes the room that the other items leave. */
export function statusLine(view: RaceViewState, width: number): Line {
  const items = statusItems(view).map((item) => ({ item, text: oneLine(STATUS_TEXTS[item](view), width) }));
  const others = items.filter(({ item, text }) => item !== 'task' && text).map(({ text }) => text + BETWEEN);
  const room = width - 1 - cellsOf(others.join(''));
  const texts = items.map(({ item, text }) => {
    if (item !== 'task') return text;
    return room < MIN_TASK_WIDTH ? '' : textOf(clip([span(text)], room));
  });
  return clip([span(` ${texts.filter(Boolean).join(BETWEEN)}`, view.app.theme.dim)], width);
}
