import { type ReactNode, useState } from 'react';
import type { CommandOf } from '../../lanes/race/command.ts';
import { type RaceName, send } from '../api/client.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { useAction } from './use-action.ts';

type TakeBack = CommandOf<'undo' | 'redo'>;

/** Undoes or redoes a landing or a turn. `alert` says what was refused, or what stays as it is. */
export function useTakeBack(race: RaceName): { run(command: TakeBack): void; pending: boolean; alert: ReactNode } {
  const { run: start, pending, error, refusal } = useAction();
  const [last, setLast] = useState<TakeBack>();
  const run = (command: TakeBack): void =>
    start(async () => {
      setLast(command);
      const { notes } = await send(race, command);
      if (notes.length > 0) throw new Error(notes.join('\n'));
    });
  const alert = (
    <Alert text={error}>
      {refusal?.code === 'undo_conflict' && last && (
        <Button onClick={() => run({ ...last, force: true })}>Replace those edits</Button>
      )}
    </Alert>
  );
  return { run, pending, alert };
}
