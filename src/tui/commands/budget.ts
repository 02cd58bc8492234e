import { parseBudget, showBudget } from '../../profiles/config/budget.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { firstWord, laneIds, type SlashCommand } from './command.ts';

function setBudget({ race }: RaceViewState, argument: string): void {
  const [first, rest] = firstWord(argument);
  const lanes = race.lanes.filter(({ id }) => [id.toLowerCase(), 'lanes'].includes(first.toLowerCase()));
  if (lanes.length === 0) race.setBudget(parseBudget(argument));
  for (const { id } of lanes) race.setBudget(parseBudget(rest), id);
}

export const budget: SlashCommand = {
  name: 'budget',
  takes: '[LANE|lanes] [SPEC|off]',
  does: "show the budgets, or set the cohort's or a lane's: $0.50/20steps",
  complete: (view) => ['off', 'lanes', ...laneIds(view)],
  run(view, argument) {
    if (argument) setBudget(view, argument);
    const { race, app } = view;
    const lanes = race.lanes.map((lane) => `${lane.id} ${showBudget(lane.budget)}`);
    app.say(`Budgets: cohort ${showBudget(race.budget)} · ${lanes.join(' · ')}`);
  },
};
