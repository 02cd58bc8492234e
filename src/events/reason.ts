const OVER_BUDGET = /^(budget_exhausted|cohort_budget):(.*)/;

export function isBudgetReason(reason: string): boolean {
  return OVER_BUDGET.test(reason);
}

/** Why a turn ended, for a reader: `cohort_budget:cost` is "over the race's cost budget". */
export function showReason(reason: string): string {
  const [, budget, dimension] = OVER_BUDGET.exec(reason) ?? [];
  if (dimension === undefined) return reason;
  return `over the ${budget === 'cohort_budget' ? 'race' : 'lane'}'s ${dimension.replace('_', '-')} budget`;
}
