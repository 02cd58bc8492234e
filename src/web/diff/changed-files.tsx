import { type ReactNode, useState } from 'react';
import { oneLine } from '../../events/plain-text.ts';
import type { FileChange } from '../../workspace/store.ts';
import { Button } from '../ui/button.tsx';
import { Fold } from '../ui/fold.tsx';

const FILES_AT_A_TIME = 100;
/** A change of no more than this starts with all its patches open, and a larger one with its first. */
const SMALL = { files: 6, lines: 120 };

interface ChangedFilesProps<Change> {
  changes: Change[];
  patchOf(change: Change): ReactNode;
  tickOf?(change: Change): ReactNode;
  folded?: boolean;
}

export function ChangedFiles<Change extends FileChange>({
  changes,
  patchOf,
  tickOf,
  folded,
}: ChangedFilesProps<Change>): ReactNode {
  const [limit, setLimit] = useState(FILES_AT_A_TIME);
  const { added, removed } = sumLines(changes);
  const isSmall = changes.length <= SMALL.files && added + removed <= SMALL.lines;
  return (
    <>
      {changes.slice(0, limit).map((change, at) => (
        <Fold
          key={change.path}
          className="file"
          startOpen={(isSmall || at === 0) && !folded}
          summary={
            <>
              {tickOf?.(change)}
              <FileLine change={change} />
            </>
          }
        >
          {patchOf(change)}
        </Fold>
      ))}
      {changes.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + FILES_AT_A_TIME)}>
          Show more ({changes.length - limit} files left)
        </Button>
      )}
    </>
  );
}

function FileLine({ change }: { change: FileChange & { role?: string } }): ReactNode {
  const { path, oldPath, status, binary, role } = change;
  return (
    <>
      <code>{oneLine(oldPath ? `${oldPath} → ${path}` : path, 400)}</code>
      {status !== 'modified' && <span className="badge muted">{status}</span>}
      {role === 'scratch' && <span className="badge warn">scratch file?</span>}
      {binary ? <span className="line-counts muted">binary</span> : <LineCounts {...change} />}
    </>
  );
}

type Lines = Pick<FileChange, 'added' | 'removed'>;

export function sumLines(changes: Lines[]): Lines {
  const sum = (side: keyof Lines): number => changes.reduce((total, change) => total + change[side], 0);
  return { added: sum('added'), removed: sum('removed') };
}

export function LineCounts({ added, removed }: Lines): ReactNode {
  return (
    <span className="line-counts">
      <span className="good">+{added}</span> <span className="bad">−{removed}</span>
    </span>
  );
}
