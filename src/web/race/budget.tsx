import { type ReactNode, useState } from 'react';
import type { RaceState } from '../../cohort/state/race-state.ts';
import type { Budget } from '../../events/budget.ts';
import { parseBudget, showBudget } from '../../profiles/config/budget.ts';
import { send } from '../api/client.ts';
import { type Failure, useAction } from '../hooks/use-action.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';

const HOW = 'Write $0.50, 20steps, 300s or 40tc (tool calls), joined by “/”. Leave it empty for no limit.';

/** On the command line a zero lifts a limit. Typed into a form, it is more likely meant as one, so it is refused. */
export function readBudget(text: string): Budget {
  if (['', 'off'].includes(text.trim().toLowerCase())) return {};
  let budget: Budget;
  try {
    budget = parseBudget(text);
  } catch {
    throw new Error(`“${text}” is not a budget. ${HOW}`);
  }
  if (Object.values(budget).includes(undefined))
    throw new Error('A limit must be above 0. Leave it empty for no limit.');
  return budget;
}

/** Why a command failed, with the way to raise a budget that is spent. */
export function RaceAlert({ race, failure }: { race: RaceState; failure: Failure }): ReactNode {
  return (
    <Alert text={failure.error}>
      {failure.refusal?.code === 'budget_spent' && <BudgetButton race={race} isSpent />}
    </Alert>
  );
}

export function BudgetButton({ race, isSpent }: { race: RaceState; isSpent?: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look={isSpent ? 'plain' : 'quiet'} onClick={() => setOpen(true)}>
        {isSpent ? 'Raise the budget' : 'Budget'}
      </Button>
      {isOpen && <Budgets race={race} onClose={() => setOpen(false)} />}
    </>
  );
}

function Budgets({ race, onClose }: { race: RaceState; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const saving = useAction();
  const holders = [{ id: '', label: '', budget: race.budget }, ...race.lanes];
  const save = async (): Promise<void> => {
    const changes = Object.entries(typed).map(([lane, text]) => ({
      lane: lane || undefined,
      budget: readBudget(text),
    }));
    for (const change of changes) await send(race, { type: 'set_budget', ...change });
    onClose();
  };
  return (
    <Dialog title="Budgets" onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        {holders.map(({ id, label, budget }) => (
          <Field
            key={id}
            label={id ? `Lane ${id} · ${label}` : 'All lanes together'}
            placeholder="No limit"
            value={typed[id] ?? showBudget(budget).replace('off', '')}
            onChange={(text) => setTyped({ ...typed, [id]: text })}
          />
        ))}
        <p className="note">{HOW} What has been spent already counts.</p>
        <Alert text={saving.error} />
        <div className="actions">
          <Button look="primary">Save</Button>
        </div>
      </Form>
    </Dialog>
  );
}
