import { type ReactNode, useState } from 'react';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { triedHeading } from '../../report/race/tried.ts';
import type { TriedGroup } from '../../verdict/probes/observation.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Outputs } from './outputs.tsx';

export function TryCommand({ race }: { race: RaceState }): ReactNode {
  const [typed, setTyped] = useState('');
  const [tried, setTried] = useState<{ command: string; groups: TriedGroup[] } | null>(null);
  const [trying, other] = [useAction(), useAction()];
  const start = async (): Promise<void> => {
    setTried(null);
    setTried({ command: typed, ...(await send(race, { type: 'try', command: typed })) });
  };
  return (
    <section className="card dispute-body" aria-label="Try">
      <Form className="actions try" onSubmit={() => trying.run(start)}>
        <Field
          label="Try a command on a copy of the base and of every lane"
          required
          value={typed}
          onChange={setTyped}
        />
        <Button icon="send" pending={trying.pending}>
          Try
        </Button>
        {trying.pending && (
          <Button
            icon="stop"
            label="Stop the command"
            onClick={() => other.run(() => send(race, { type: 'cancel_try' }))}
          />
        )}
      </Form>
      <Alert text={trying.error ?? other.error} />
      {tried && (
        <>
          <Outputs outputs={tried.groups.map((group) => ({ name: triedHeading(group), text: group.output }))} />
          <div className="actions">
            <p className="note spacer">As a probe it counts in the verdict: exit status 0 passes, and 1 fails.</p>
            <Button onClick={() => other.run(() => send(race, { type: 'keep_probe', command: tried.command }))}>
              Keep as a probe
            </Button>
          </div>
        </>
      )}
    </section>
  );
}
