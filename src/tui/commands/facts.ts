import type { RaceLane } from '../../cohort/state/race-state.ts';
import { showCost, showCount } from '../../events/figure.ts';
import { totalsOf } from '../../events/lane-state.ts';
import type { Totals } from '../../events/totals.ts';
import { showKeys } from '../dialogs/help.ts';
import { showPage } from '../dialogs/pager.ts';
import { drawMessage } from '../messages.ts';
import { raceTotals, STATUS_TEXTS, statusItems } from '../race/status-line.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { listDocument } from '../scroll/document.ts';
import type { SlashCommand } from './command.ts';

function sayOfEach({ app, race }: RaceViewState, fact: (lane: RaceLane) => string): void {
  for (const lane of race.state.lanes) app.say(`${lane.id} ${lane.label}: ${fact(lane)}`);
}

function spending({ costUsd, tokensIn, tokensCached, tokensOut }: Totals): string {
  return `${showCost(costUsd)} · tokens: ${showCount(tokensIn)} in, ${showCount(tokensCached)} cached, ${showCount(tokensOut)} out`;
}

function modelOf({ state: { session }, posture }: RaceLane): string {
  const version = session?.agentVersion ? `, agent ${session.agentVersion}` : '';
  return `${session?.model ?? 'no model reported yet'}${version} · ${posture}`;
}

export const FACT_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'cost',
    does: 'cost and tokens, by lane',
    run(view) {
      sayOfEach(view, ({ state }) => spending(totalsOf(state)));
      if (view.examiner) view.app.say(`Examiner: ${spending(totalsOf(view.examiner.lane.state))}`);
      if (view.allPanes.length > 1) view.app.say(`Total: ${spending(raceTotals(view.race))}`);
    },
  },
  {
    name: 'model',
    does: "each lane's model, as it reported it, and its posture",
    run: (view) => sayOfEach(view, modelOf),
  },
  {
    name: 'tools',
    does: "each lane's tools",
    run: (view) => sayOfEach(view, ({ tools }) => tools.join(', ') || 'no tools reported yet'),
  },
  { name: 'keys', does: 'the keys, with their names for [tui.keybinds]', run: ({ app }) => showKeys(app) },
  {
    name: 'statusline',
    does: 'what the status line shows, and what it can',
    run(view) {
      view.app.say(`[tui] status_line = ${JSON.stringify(statusItems(view)).replaceAll(',', ', ')}`);
      view.app.say(`The items: ${Object.keys(STATUS_TEXTS).join(', ')}`);
    },
  },
  {
    name: 'notices',
    does: 'the launch notices, and every message since',
    run: ({ app }) =>
      showPage(
        app,
        'Notices',
        listDocument(app.messages.all, {
          draw: (message, width, { theme }) => drawMessage(message, width, theme),
          textOf: ({ text }) => text,
        }),
      ),
  },
];
