import { type ReactNode, useState } from 'react';
import { commitMessage } from '../../cohort/state/commit-message.ts';
import type { RaceLane, RaceState } from '../../cohort/state/race-state.ts';
import type { Refusal } from '../../events/refusal.ts';
import type { CommandOf, Landed } from '../../lanes/race/command.ts';
import { commitLines } from '../../report/race/landing-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { type Failure, useAction } from '../hooks/use-action.ts';
import { Alert, withCode } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Tick } from '../ui/tick.tsx';
import { RaceAlert } from './budget.tsx';
import { Dispute } from './dispute.tsx';

export type LandCommand = CommandOf<'land'>;

/** A landing that waits for the user, or has something to tell them. It names the result that was shown when they asked. */
export interface LandQuestion extends Failure {
  command: LandCommand;
  landed?: Landed;
}

interface LandDialogProps {
  race: RaceState;
  lane: RaceLane;
  question: LandQuestion;
  pending: boolean;
  onLand(command: LandCommand): void;
  onAsk(command: LandCommand): void;
  onClose(): void;
}

export function defaultBranch(race: RaceState, lane: RaceLane): string {
  return `chimera/${race.id}-${lane.id}`;
}

/** For a refusal that only wants the user's word: the button that gives it, and what that adds to the command. */
function consentTo(refusal: Refusal | null, verb: string): [label: string, Partial<LandCommand>] | null {
  switch (refusal?.code) {
    case 'lane_unfit':
      return [`${verb} anyway`, { ifFit: false }];
    case 'dispute_unseen':
      return [verb, { seenDisputes: [refusal.dispute] }];
    case 'holds_uncommitted':
      return ['Push that work of mine too', { includeUncommitted: true }];
    default:
      return null;
  }
}

export function LandDialog(props: LandDialogProps): ReactNode {
  const { lane, question, onClose } = props;
  const { command, landed } = question;
  const action = command.branch === undefined ? 'Land' : 'Commit';
  return (
    <Dialog title={`${command.pullRequest ? 'A pull request of' : action} lane ${lane.id}`} onClose={onClose}>
      {landed ? (
        <Outcome landed={landed} />
      ) : (
        <Body {...props} verb={`${command.pullRequest ? 'Push' : action} ${lane.id}`} />
      )}
    </Dialog>
  );
}

function Body({ verb, ...props }: LandDialogProps & { verb: string }): ReactNode {
  const { race, lane, question, pending, onLand, onAsk, onClose } = props;
  const { command, error, refusal } = question;
  const resolving = useAction();
  const consent = consentTo(refusal, verb);
  const dispute = race.verdict?.disputes.find(({ id }) => refusal?.code === 'dispute_unseen' && refusal.dispute === id);
  const isCommit = command.branch !== undefined || command.pullRequest !== undefined;
  return (
    <>
      <Alert tone={consent ? 'warn' : 'bad'} text={error} />
      {dispute && <Dispute race={race} dispute={dispute} onAnswered={onClose} />}
      {consent && (
        <div className="actions">
          <Button icon="land" look="primary" pending={pending} onClick={() => onLand({ ...command, ...consent[1] })}>
            {consent[0]}
          </Button>
        </div>
      )}
      {!consent && isCommit && <CommitForm {...props} />}
      <RaceAlert race={race} failure={resolving} />
      {refusal?.code === 'landing_conflict' && (
        <div className="actions">
          <Button onClick={() => onAsk({ ...command, branch: defaultBranch(race, lane) })}>Commit to a branch</Button>
          <Button
            look="primary"
            onClick={() => resolving.run(() => send(race, { type: 'resolve', lane: lane.id }).then(onClose))}
          >
            Have {lane.id} resolve it
          </Button>
        </div>
      )}
    </>
  );
}

function CommitForm({ race, lane, question: { command }, pending, onLand }: LandDialogProps): ReactNode {
  const suggested = commitMessage(race, lane);
  const [branch, setBranch] = useState(command.branch ?? '');
  const [message, setMessage] = useState(command.message ?? suggested);
  const [pullRequest, setPullRequest] = useState(command.pullRequest);
  const pushed = race.landings.findLast((landing) => landing.pushed);
  const submit = (): void =>
    onLand({
      ...command,
      pullRequest,
      branch: branch.trim() || undefined,
      message: message === suggested ? undefined : message,
    });
  return (
    <Form onSubmit={submit}>
      {pullRequest ? (
        <Field
          label="Branch"
          placeholder={pushed?.branch ?? 'Named after the task'}
          value={branch}
          onChange={setBranch}
        />
      ) : (
        <Field label="New branch" required pattern=".*\S.*" value={branch} onChange={setBranch} />
      )}
      <label className="field">
        <span>Commit message</span>
        <textarea required rows={7} value={message} onChange={({ target }) => setMessage(target.value)} />
      </label>
      <div className="actions">
        <p className="note spacer">Your files stay as they are.</p>
        {pullRequest && (
          <Tick
            hint="Open it as a draft"
            checked={pullRequest.draft ?? false}
            onChange={(draft) => setPullRequest({ draft })}
          >
            Draft
          </Tick>
        )}
        <Button icon="land" look="primary" pending={pending}>
          {pullRequest ? 'Commit and push' : 'Commit'}
        </Button>
      </div>
    </Form>
  );
}

function Outcome({ landed }: { landed: Landed }): ReactNode {
  const { branch, files, install, pullRequest } = landed;
  const merged = files.length > 0 ? `Landed ${counted(files.length, 'file')}.` : 'Your files have this already.';
  return (
    <>
      <p className="outcome-lines" role="status">
        {withCode(branch ? commitLines(landed).join('\n') : merged)}
      </p>
      {install.length > 0 && (
        <>
          <p>Its dependencies may have changed. At the top of your project, run:</p>
          <pre className="output">{install.join('\n')}</pre>
        </>
      )}
      {pullRequest?.url && /^https?:/.test(pullRequest.url) && (
        <div className="actions">
          <a className="button primary" href={pullRequest.url} target="_blank" rel="noreferrer">
            <span>Open in a new tab</span>
          </a>
        </div>
      )}
    </>
  );
}
