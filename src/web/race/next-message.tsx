import { type ReactNode, useState } from 'react';
import { type RaceLane, type RaceState, resultOf, waitingLanes } from '../../cohort/state/race-state.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { useDraft } from '../hooks/use-draft.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { Prompt } from '../ui/prompt.tsx';
import { BudgetButton, RaceAlert } from './budget.tsx';

/** The lane whose present result is landed, while other lanes still hold other code. */
function landedAhead(race: RaceState): RaceLane | undefined {
  const landing = race.landings.findLast(({ undone }) => !undone);
  const lane = race.lanes.find((each) => each.id === landing?.lane && resultOf(race, each) === landing.result);
  return race.lanes.some((other) => resultOf(race, other) !== landing?.result) ? lane : undefined;
}

function placeholderFor(race: RaceState | null): string {
  if (race && waitingLanes(race).length > 0) return 'Answer the question';
  return race?.phase === 'idle' ? 'Give the lanes another turn' : 'Steer the lanes';
}

/** Steers the running lanes, or gives idle ones another turn. It takes text before the race has loaded. */
export function NextMessage({ id, race }: { id: string; race: RaceState | null }): ReactNode {
  const draft = useDraft(id);
  const [to, setTo] = useState('');
  const [landed, setLanded] = useState<string | null>(null);
  const sending = useAction();
  const name = { kind: 'race', id } as const;
  const isBusy = race !== null && race.phase !== 'idle';

  const sendTo = (lane: string, forkFrom?: string): void => {
    setLanded(null);
    sending.run(() =>
      draft.send(async (message) => {
        if (forkFrom) await send(name, { type: 'fork', lane: forkFrom });
        await send(name, { type: 'send', ...message, lanes: lane ? [lane] : undefined });
      }),
    );
  };
  const submit = (): void => {
    const ahead = race && !to && !isBusy && draft.text.trim() ? landedAhead(race) : undefined;
    if (ahead) setLanded(ahead.id);
    else sendTo(to);
  };
  const goOnAlone = (lane: string): void => {
    setTo(lane);
    sendTo(lane);
  };

  return (
    <div className="composer next-message">
      {race && <RaceAlert race={race} failure={sending} />}
      <Form onSubmit={submit}>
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
            <Button icon="stop" onClick={() => sending.run(() => send(name, { type: 'cancel' }))}>
              Stop
            </Button>
          )}
          <Button icon="send" look="primary" label="Send" pending={sending.pending} disabled={!draft.text.trim()} />
        </Prompt>
      </Form>
      {landed && (
        <Dialog title={`Lane ${landed} is landed`} onClose={() => setLanded(null)}>
          <p>
            The other lanes still hold their own code. If they start from {landed}’s files, their work is kept as
            patches.
          </p>
          <div className="actions">
            <Button onClick={() => sendTo('', landed)}>Race again from {landed}’s files</Button>
            <Button look="primary" onClick={() => goOnAlone(landed)}>
              Go on with {landed} alone
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
