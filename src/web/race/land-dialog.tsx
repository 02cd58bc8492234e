import { type ReactNode, useState } from 'react';
import type { RaceLane, RaceState } from '../../cohort/state/race-state.ts';
import type { CommandOf } from '../../lanes/race/command.ts';
import type { Failure } from '../hooks/use-action.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Dispute } from './dispute.tsx';

/** A landing that waits for the user. It still names the result that was shown when they asked for it. */
export interface LandQuestion extends Failure {
  command: CommandOf<'land'>;
}

interface LandDialogProps {
  race: RaceState;
  lane: RaceLane;
  question: LandQuestion;
  onLand(command: CommandOf<'land'>): void;
  onClose(): void;
}

/** Null for a lane that finished its turn, and that no test speaks against. */
export function whyUnfit({ verdict }: RaceState, { id, state }: RaceLane): string | null {
  const judged = verdict?.lanes.find((lane) => lane.id === id);
  if (judged) return judged.fit ? null : judged.why;
  return state.reason === 'completed' ? null : `its turn ended with “${state.reason}”`;
}

export function LandDialog({
  race,
  lane,
  question: { command, error, refusal },
  onLand,
  onClose,
}: LandDialogProps): ReactNode {
  const [branch, setBranch] = useState(command.branch ?? `chimera/${race.id}-${lane.id}`);
  const unfit = whyUnfit(race, lane);
  const dispute = race.verdict?.disputes.find(({ id }) => refusal?.code === 'dispute_unseen' && refusal.dispute === id);
  const asksForBranch = command.branch !== undefined || refusal?.code === 'landing_conflict';
  return (
    <Dialog title={`Land lane ${lane.id}`} onClose={onClose}>
      {unfit && !error && <Alert tone="warn" text={`Lane ${lane.id} did not pass: ${unfit}.`} />}
      <Alert tone={dispute ? 'warn' : 'bad'} text={error} />
      {dispute && <Dispute race={race} dispute={dispute} onAnswered={onClose} />}
      {asksForBranch ? (
        <Form onSubmit={() => onLand({ ...command, branch: branch.trim() })}>
          <Field label="New branch" required value={branch} onChange={setBranch} />
          <div className="actions">
            <p className="note spacer">Your files stay as they are.</p>
            <Button look="primary">Commit</Button>
          </div>
        </Form>
      ) : (
        (dispute || !error) && (
          <div className="actions">
            <Button
              icon="land"
              look="primary"
              onClick={() => onLand({ ...command, seenDisputes: dispute ? [dispute.id] : [] })}
            >
              {dispute ? `Land ${lane.id}` : `Land ${lane.id} anyway`}
            </Button>
          </div>
        )
      )}
    </Dialog>
  );
}
