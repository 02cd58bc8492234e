import type { RaceLane } from '../../cohort/state/race-state.ts';
import { parseBudget, showBudget } from '../../profiles/config/budget.ts';
import type { RaceViewState } from '../race/view-state.ts';
import { firstWord, laneIds, type SlashCommand } from './command.ts';

async function setBudget({ race }: RaceViewState, argument: string): Promise<void> {
  const [first, rest] = firstWord(argument);
  const isNamed = ({ id, label }: RaceLane): boolean =>
    [id, label, 'lanes'].some((name) => name.toLowerCase() === first.toLowerCase());
  const lanes = race.state.lanes.filter(isNamed);
  if (lanes.length === 0) await race.send({ type: 'set_budget', budget: parseBudget(argument) });
  for (const { id } of lanes) await race.send({ type: 'set_budget', budget: parseBudget(rest), lane: id });
}

export const budget: SlashCommand = {
  name: 'budget',
  takes: '[LANE|lanes] [SPEC|off]',
  does: "show the budgets, or set the race's or a lane's: $0.50/20steps",
  complete: (view) => ['off', 'lanes', ...laneIds(view)],
  async run(view, argument) {
    if (argument) await setBudget(view, argument);
    const { race, app } = view;
    const lanes = race.state.lanes.map((lane) => `${lane.id} ${showBudget(lane.budget)}`);
    app.say(`Budgets: race ${showBudget(race.state.budget)} · ${lanes.join(' · ')}`);
  },
};
