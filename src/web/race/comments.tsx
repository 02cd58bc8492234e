import { type ReactNode, useState } from 'react';
import type { LineComment } from '../../cohort/state/race-event.ts';
import { type RaceLane, type RaceState, resultOf } from '../../cohort/state/race-state.ts';
import type { PatchLine } from '../../events/patch.ts';
import { plainText } from '../../events/plain-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { Patch } from '../diff/patch.tsx';
import { useAction } from '../hooks/use-action.ts';
import { useDraft } from '../hooks/use-draft.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Fold } from '../ui/fold.tsx';
import { Form } from '../ui/form.tsx';
import { submitOnEnter } from '../ui/prompt.tsx';
import { RaceAlert } from './budget.tsx';
import { LaneMark } from './lane-name.tsx';

type LinePlace = Pick<LineComment, 'path' | 'line' | 'side'>;

interface CommentedPatchProps {
  race: RaceState;
  lane: RaceLane;
  path: string;
  patch: string;
  /** The file's name in what the lane started from. Null when the patch is against something else. */
  oldPath: string | null;
}

const isAt = (a: LinePlace, b: LinePlace | null): boolean =>
  a.path === b?.path && a.line === b.line && a.side === b.side;

/** A lane's patch, with the comments on its lines and the way to write one. */
export function CommentedPatch({ race, lane, path, patch, oldPath }: CommentedPatchProps): ReactNode {
  const [writingAt, setWritingAt] = useState<LinePlace | null>(null);
  const placeOf = ({ before, after }: PatchLine): LinePlace | null => {
    if (after !== null) return { path, line: after, side: 'new' };
    return before !== null && oldPath !== null ? { path: oldPath, line: before, side: 'old' } : null;
  };
  return (
    <Patch
      path={path}
      patch={patch}
      annotate={(line) => {
        const place = placeOf(line);
        if (!place) return null;
        const comments = race.comments.filter((comment) => comment.lane === lane.id && isAt(place, comment));
        const isWriting = isAt(place, writingAt);
        return {
          label: `Comment on ${place.side === 'old' ? 'removed ' : ''}line ${place.line}`,
          onPick: () => setWritingAt(place),
          below: (isWriting || comments.length > 0) && (
            <>
              {comments.map((comment) => (
                <Comment key={comment.id} race={race} comment={comment} />
              ))}
              {isWriting && <NewComment race={race} lane={lane} place={place} onClose={() => setWritingAt(null)} />}
            </>
          ),
        };
      }}
    />
  );
}

interface NewCommentProps {
  race: RaceState;
  lane: RaceLane;
  place: LinePlace;
  onClose(): void;
}

function NewComment({ race, lane, place, onClose }: NewCommentProps): ReactNode {
  const draft = useDraft([race.id, lane.id, place.path, place.side, place.line].join(':'));
  const { run, error } = useAction();
  const result = resultOf(race, lane) ?? undefined;
  const keep = (): Promise<void> =>
    draft.send(({ text }) => send(race, { type: 'comment', lane: lane.id, ...place, text, result }).then(onClose));
  const cancel = (): void => {
    draft.setText('');
    onClose();
  };
  return (
    <Form className="comment field" onSubmit={() => run(keep)}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to write here
        autoFocus
        aria-label="Comment"
        placeholder={`What should lane ${lane.id} change here?`}
        value={draft.text}
        onChange={({ target }) => draft.setText(target.value)}
        onKeyDown={(event) => (event.key === 'Escape' ? onClose() : submitOnEnter(event))}
      />
      <Alert text={error} />
      <div className="actions">
        <Button>Add comment</Button>
        <Button look="quiet" onClick={cancel}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}

function Comment({
  race,
  comment,
  children,
}: {
  race: RaceState;
  comment: LineComment;
  children?: ReactNode;
}): ReactNode {
  const { run, error } = useAction();
  return (
    <div className="comment actions">
      {children}
      <p className="spacer">{plainText(comment.text)}</p>
      <Button
        icon="trash"
        look="quiet"
        label="Remove this comment"
        onClick={() => run(() => send(race, { type: 'remove_comment', id: comment.id }))}
      />
      <Alert text={error} />
    </div>
  );
}

/** The comments that have not been sent, on whichever lanes, and the button that sends each lane its own. */
export function UnsentComments({ race }: { race: RaceState }): ReactNode {
  const sending = useAction();
  const { comments } = race;
  if (comments.length === 0) return null;
  return (
    <section className="unsent" aria-label="Comments">
      <Fold className="step" summary={<b>{counted(comments.length, 'comment')}</b>}>
        <div className="scroller">
          {comments.map((comment) => (
            <Comment key={comment.id} race={race} comment={comment}>
              <LaneMark id={comment.lane} />
              <code>
                {plainText(comment.path)}:{comment.line}
              </code>
            </Comment>
          ))}
        </div>
      </Fold>
      <Button
        icon="send"
        look="primary"
        pending={sending.pending}
        onClick={() => sending.run(() => send(race, { type: 'send_comments' }))}
      >
        Send comments
      </Button>
      <RaceAlert race={race} failure={sending} />
    </section>
  );
}
