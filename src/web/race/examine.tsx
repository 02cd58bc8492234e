import { type ReactNode, useId, useState } from 'react';
import type { RaceState } from '../../cohort/state/race-state.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { useResource } from '../hooks/use-resource.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { RaceAlert } from './budget.tsx';

/** An examiner costs money, so the button first says so and asks who it is to be. */
export function ExamineButton({ race }: { race: RaceState }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look={race.verdict?.open ? 'plain' : 'quiet'} onClick={() => setOpen(true)}>
        Examine
      </Button>
      {isOpen && (
        <Dialog title="Examine the results" onClose={() => setOpen(false)}>
          <Examine race={race} />
        </Dialog>
      )}
    </>
  );
}

function Examine({ race }: { race: RaceState }): ReactNode {
  const [spec, setSpec] = useState(race.settings.examiner ?? '');
  const offered = useResource('get /api/code/setup', {}).data?.lanes ?? [];
  const starting = useAction();
  const list = useId();
  return (
    <Form onSubmit={() => starting.run(() => send(race, { type: 'examine', examiner: spec.trim() || undefined }))}>
      <p>
        An agent reads the results, without knowing whose they are, and writes probes that tell them apart. Chimera runs
        each probe on every result, and only those runs count. Its turn costs money, as a lane’s does.
      </p>
      <Field
        label="Examiner"
        placeholder="The one in your config, or else the first lane’s agent"
        list={list}
        value={spec}
        onChange={setSpec}
      />
      <datalist id={list}>
        {offered.map((lane) => (
          <option key={lane.spec} value={lane.spec} />
        ))}
      </datalist>
      <RaceAlert race={race} failure={starting} />
      <div className="actions">
        <Button icon="race" look="primary" pending={starting.pending}>
          Start the examiner
        </Button>
      </div>
    </Form>
  );
}
