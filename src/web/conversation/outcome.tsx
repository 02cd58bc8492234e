import type { ReactNode } from 'react';
import { oneLine, plainText } from '../../events/plain-text.ts';
import type { Exchange, Verified } from '../../server/code/turn-log.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { ChangedFiles, LineCounts, sumLines } from '../diff/changed-files.tsx';
import { Patch } from '../diff/patch.tsx';
import { useTakeBack } from '../hooks/use-take-back.tsx';
import { Button } from '../ui/button.tsx';
import { CheckBadge } from '../ui/check-badge.tsx';
import { Fold } from '../ui/fold.tsx';
import { Icon } from '../ui/icon.tsx';

interface OutcomeProps {
  conversation: string;
  exchange: Exchange;
  reverted: boolean;
  locked: boolean;
}

/** What a turn did to the files, what the check made of it, and the way back. */
export function Outcome({
  conversation,
  exchange: { changes, verified, receipt },
  reverted,
  locked,
}: OutcomeProps): ReactNode {
  const reverting = useTakeBack({ kind: 'conversation', id: conversation });
  if (!verified) return null;
  const ignored = receipt?.ignored_files_changed ?? [];
  const files = changes.length + ignored.length;
  return (
    <section className="card" aria-label="Changes">
      <header>
        <b>{files > 0 ? counted(files, 'file') : 'Only what git does not track'} changed</b>
        {changes.length > 0 && <LineCounts {...sumLines(changes)} />}
        <span className="spacer" />
        {reverted && (
          <span className="badge muted" role="status">
            <Icon name="undo" />
            Reverted
          </span>
        )}
        <Button
          icon={reverted ? undefined : 'undo'}
          disabled={locked}
          pending={reverting.pending}
          onClick={() => reverting.run({ type: reverted ? 'redo' : 'undo', token: verified.revert_token })}
        >
          {reverted ? 'Redo' : 'Revert'}
        </Button>
      </header>
      {reverting.alert}
      <ChangedFiles
        key={String(reverted)}
        changes={changes}
        folded={reverted}
        patchOf={(edit) => <Patch {...edit} />}
      />
      {ignored.map((path) => (
        <p key={path} className="outcome-check">
          <code>{oneLine(path, 400)}</code>
          <span className="badge muted">ignored</span>
        </p>
      ))}
      <Check verified={verified} />
    </section>
  );
}

function Check({ verified: { state, command, output } }: { verified: Verified }): ReactNode {
  const summary = (
    <>
      <CheckBadge state={state} />
      {command ? <code>{command}</code> : 'No test command was found in this project.'}
    </>
  );
  if (!output) return <p className="outcome-check">{summary}</p>;
  return (
    <Fold className="outcome-check" summary={summary} startOpen={state === 'failed'}>
      <pre className="output">{plainText(output)}</pre>
    </Fold>
  );
}
