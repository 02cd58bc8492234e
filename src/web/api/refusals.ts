import type { Refusal } from '../../events/refusal.ts';
import { showBudget } from '../../profiles/config/budget.ts';
import { listed } from '../../verdict/ranking/phrases.ts';

const FILES_NAMED = 8;
const KEY_REJECTED = / answered 401: /;
const FLAG = /(^|\s)--[a-z]/;

/** An error of the API in the page's words. Hints that name a flag are left out, since the page has no flags. */
export function describeFailure(detail: string, refusal?: Refusal): string {
  if (refusal) return describeRefusal(refusal);
  const [message = '', ...hints] = detail.replace(/^workspace: /, '').split('\n  ');
  const waysOut = hints.filter((hint) => !FLAG.test(hint)).map(asSentence);
  if (KEY_REJECTED.test(message))
    return ['The provider did not accept the key.', ...waysOut, `(${message})`].join('\n');
  return [asSentence(message), ...waysOut].join('\n');
}

/** A first word such as `ext:claude` or `sum.js` is a name, and keeps its case. */
function asSentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z']*,? )/, (letter) => letter.toUpperCase());
}

function nameFiles(files: string[]): string {
  const more = files.length - FILES_NAMED;
  return listed(more > 0 ? [...files.slice(0, FILES_NAMED), `${more} more`] : files);
}

function describeRefusal(refusal: Refusal): string {
  switch (refusal.code) {
    case 'race_busy':
      return 'A turn or a check is still running. Wait for it, or press Stop.';
    case 'folder_busy':
      return `An agent is working in ${refusal.folder}. Wait for its turn to end, or stop it.`;
    case 'owned_elsewhere':
      return 'This is open in another Chimera process, which is not responding. If it is suspended, resume it; or quit it, then try again.';
    case 'budget_spent':
      return `The budget of ${refusal.lane ? `lane ${refusal.lane}` : 'the race'}, ${showBudget(refusal.budget)}, is spent, so nothing was sent.`;
    case 'no_winner':
      return 'No lane has won. Choose one under Changes, and land it from there.';
    case 'result_changed':
      return `Lane ${refusal.lane} has changed since it was shown, so nothing was done. Look at its present files, then try again.`;
    case 'dispute_unseen':
      return 'This decides the race. If it is wrong, another lane may be the right one.';
    case 'worked_in_place':
      return 'This lane worked in your own folder, so its changes are already there.';
    case 'landing_conflict':
      return `The lane’s changes conflict with your files in ${nameFiles(refusal.files)}. Nothing was changed.`;
    case 'lane_unfit':
      return `Lane ${refusal.lane} ${refusal.why}.`;
    case 'already_landed':
      return `Lane ${refusal.lane} has been landed, and the other lanes do not have its work.`;
    case 'holds_uncommitted':
      return `The lane’s change cannot be separated from your uncommitted work in ${nameFiles(refusal.files)}. Nothing was pushed.`;
    case 'undo_conflict':
      return `The same lines of ${nameFiles(refusal.files)} were edited since. Nothing was changed.`;
    case 'branch_exists':
      return `The branch ${refusal.branch} already exists. Choose another name.`;
    case 'branch_cannot_hold':
      return `A branch cannot hold files of a submodule or nested repository. Untick ${nameFiles(refusal.files)}, or land into your files.`;
    case 'project_not_found':
      return 'The project of this race was not found. Start `chimera serve` in the folder where it is now.';
  }
}
