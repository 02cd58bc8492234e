import { BUDGET_DIMENSIONS, type Budget, type BudgetDimension } from '../../events/budget.ts';
import { UsageError } from '../../events/errors.ts';
import { oneLine } from '../../events/plain-text.ts';

/** The first spelling of each is the one that is shown. */
const UNITS: Record<BudgetDimension, string[]> = {
  cost: ['$', 'usd', ''],
  steps: ['steps', 'step', 'st'],
  wall_clock: ['s', 'sec', 'secs', 'seconds'],
  tool_calls: ['tc', 'toolcalls', 'tool_calls'],
};
const CLAUSE = /^(\$?) ?(-?(?:\d{1,12}(?:\.\d{0,12})?|\.\d{1,12})) ?([a-z_$]*)$/;
const HINTS = [
  'join limits with "/": $0.50 (cost), 20steps, 300s (active seconds), 40tc (tool calls)',
  "in a shell, write 0.50usd or put single quotes around it: '$0.50'",
];

/**
 * Reads a budget such as `$0.50/20steps`. A limit of zero or less is present but undefined, so that it switches off
 * the same limit of a weaker budget that it is spread over. `off` switches off all of them.
 */
export function parseBudget(text: string): Budget {
  const typed = text.trim().toLowerCase();
  const fail = (cause: string): never => {
    throw new UsageError(`bad budget "${oneLine(text, 80)}": ${cause}`, HINTS);
  };
  if (typed === 'off') return Object.fromEntries(BUDGET_DIMENSIONS.map((name) => [`max_${name}`, undefined]));

  const budget: Budget = {};
  for (const clause of typed.split('/').map((part) => part.trim())) {
    if (clause === '') continue;
    const [, dollar, digits, unit = '?'] = CLAUSE.exec(clause) ?? [];
    const name = BUDGET_DIMENSIONS.find((dimension) => UNITS[dimension].includes(unit));
    if (!name || (dollar && name !== 'cost')) return fail(`"${oneLine(clause, 40)}" is not a limit`);
    const amount = Number(digits);
    if (`max_${name}` in budget) fail(`it limits ${name} twice`);
    if ((name === 'steps' || name === 'tool_calls') && !Number.isInteger(amount)) fail(`${name} are whole numbers`);
    budget[`max_${name}`] = amount > 0 ? amount : undefined;
  }
  // An unquoted `$1` reaches us as nothing, and must not pass for "no limit".
  return Object.keys(budget).length > 0 ? budget : fail('it is empty');
}

/** A budget as `parseBudget` reads it. */
export function showBudget(budget: Budget): string {
  const clauses = BUDGET_DIMENSIONS.flatMap((name) => {
    const amount = budget[`max_${name}`];
    if (amount === undefined) return [];
    if (name !== 'cost') return `${amount}${UNITS[name][0]}`;
    return `$${Number(amount.toFixed(2)) === amount ? amount.toFixed(2) : amount}`;
  });
  return clauses.join('/') || 'off';
}

/** The lowest of each limit. Zero or less is no limit. */
export function tighter(...budgets: (Budget | undefined)[]): Budget {
  const lowest: Budget = {};
  for (const name of BUDGET_DIMENSIONS) {
    const amounts = budgets.map((budget) => budget?.[`max_${name}`] ?? 0).filter((amount) => amount > 0);
    if (amounts.length > 0) lowest[`max_${name}`] = Math.min(...amounts);
  }
  return lowest;
}
