import { type ReactNode, useState } from 'react';
import { type RaceState, waitingLanes } from '../../cohort/state/race-state.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { type Message, useDraft } from '../hooks/use-draft.ts';
import { goTo } from '../hooks/use-screen-address.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { Prompt } from '../ui/prompt.tsx';
import { BudgetButton, RaceAlert } from './budget.tsx';
import { UnsentComments } from './comments.tsx';

function placeholderFor(race: RaceState | null): string {
  if (race && waitingLanes(race).length > 0) return 'Answer the question';
  return race?.phase === 'idle' ? 'Give the lanes another turn' : 'Steer the lanes';
}

/** Steers the running lanes, or gives idle ones another turn. It takes text before the race has loaded. */
export function NextMessage({ id, race }: { id: string; race: RaceState | null }): ReactNode {
  const draft = useDraft(id);
  const [to, setTo] = useState('');
  const [sending, stopping] = [useAction(), useAction()];
  const name = { kind: 'race', id } as const;
  const isBusy = race !== null && race.phase !== 'idle';

  const landed = sending.refusal?.code === 'already_landed' ? sending.refusal.lane : null;

  const sendTo = (lane: string): void =>
    sending.run(() =>
      draft.send((message) =>
        send(name, { type: 'send', ...message, lanes: lane ? [lane] : undefined, ifNotLanded: !isBusy }),
      ),
    );
  const raceAgain = async (message: Message): Promise<void> => {
    const next = await send(name, { type: 'race_again', ...message });
    draft.moveTo(next.id);
    goTo({ screen: 'race', id: next.id });
  };
  const goOnAlone = (lane: string): void => {
    setTo(lane);
    sendTo(lane);
  };

  return (
    <div className="composer next-message">
      {race && <UnsentComments race={race} />}
      {race && !landed && <RaceAlert race={race} failure={sending} />}
      <Alert text={stopping.error} />
      <Form onSubmit={() => sendTo(to)}>
        <Prompt
          label="Message"
          placeholder={placeholderFor(race)}
          takeFocus={draft.text !== '' || isBusy}
          draft={draft}
        >
          <select aria-label="Send to" value={to} onChange={({ target }) => setTo(target.value)}>
            <option value="">To every lane</option>
            {race?.lanes.map((lane) => (
              <option key={lane.id} value={lane.id}>
                To {lane.id} · {lane.label}
              </option>
            ))}
          </select>
          {race && <BudgetButton race={race} />}
          <span className="spacer" />
          {isBusy && (
            <Button icon="stop" onClick={() => stopping.run(() => send(name, { type: 'cancel' }))}>
              Stop
            </Button>
          )}
          <Button icon="send" look="primary" label="Send" pending={sending.pending} disabled={!draft.text.trim()} />
        </Prompt>
      </Form>
      {landed && (
        <Dialog title={`Lane ${landed} is landed`} onClose={sending.dismiss}>
          <p>The other lanes do not have its work. A new race starts every lane from your files as they are now.</p>
          <div className="actions">
            <Button onClick={() => sending.run(() => draft.send(raceAgain))}>Race again from your files</Button>
            <Button look="primary" onClick={() => goOnAlone(landed)}>
              Go on with {landed} alone
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
