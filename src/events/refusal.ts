import type { Budget, BudgetDimension } from './budget.ts';

/** Why a command was declined, as data. Each view words the way out in its own terms: a flag, a key or a button. */
export type Refusal =
  | { code: 'race_busy' }
  | { code: 'folder_busy'; folder: string }
  | { code: 'owned_elsewhere'; race: string }
  /** `lane` is null for the budget of all lanes together. */
  | { code: 'budget_spent'; race: string; lane: string | null; dimension: BudgetDimension; budget: Budget }
  | { code: 'no_winner'; race: string; lanes: string[]; checked: boolean }
  | { code: 'result_changed'; lane: string }
  | { code: 'dispute_unseen'; dispute: string }
  | { code: 'worked_in_place' }
  | { code: 'landing_conflict'; race: string; lane: string; files: string[] }
  | { code: 'lane_unfit'; lane: string; why: string }
  | { code: 'already_landed'; lane: string }
  | { code: 'holds_uncommitted'; files: string[] }
  | { code: 'undo_conflict'; files: string[] }
  | { code: 'branch_exists'; branch: string }
  | { code: 'branch_cannot_hold'; files: string[] }
  | { code: 'project_not_found' };
