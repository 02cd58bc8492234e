import { type ReactNode, useState } from 'react';
import { type RaceLane, type RaceState, resultsOf, SINCE_REVIEW } from '../../cohort/state/race-state.ts';
import { type Reply, send } from '../api/client.ts';
import { ChangedFiles } from '../diff/changed-files.tsx';
import { useAction } from '../hooks/use-action.ts';
import { useResource } from '../hooks/use-resource.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { CommentedPatch } from './comments.tsx';
import { Land, type Unticked } from './land.tsx';
import { LaneName } from './lane-name.tsx';

const CHANGES = 'get /api/races/{id}/lanes/{lane}/changes';
const ORDER = ['source', 'test', 'scratch'];

type Change = Reply<typeof CHANGES>[number];

interface ChangesProps {
  race: RaceState;
  unticked: Unticked;
  onUntick(unticked: Unticked): void;
}

/** One lane's result: against the files that the race started from, against another lane's, or beside that. */
export function Changes({ race, unticked, onUntick }: ChangesProps): ReactNode {
  const [picked, setPicked] = useState<string>();
  const [comparison, setComparison] = useState(SINCE_REVIEW);
  const forking = useAction();
  const lane = race.lanes.find(({ id }) => id === (picked ?? race.verdict?.pick)) ?? race.lanes[0];
  if (!lane) return null;
  const rivals = race.lanes.filter((other) => other !== lane);
  const rival = (how: string): RaceLane | undefined => rivals.find(({ id }) => comparison === `${how} lane ${id}`);
  const isSinceReview = comparison === SINCE_REVIEW && lane.reviewed;
  const [against, beside] = [isSinceReview ? SINCE_REVIEW : rival('against')?.id, rival('beside')];
  const left = unticked[lane.id] ?? [];
  const tick = ({ path, oldPath = path }: Change, wanted: boolean): void => {
    const others = left.filter((each) => each !== path && each !== oldPath);
    onUntick({ ...unticked, [lane.id]: wanted ? others : [...others, path, oldPath] });
  };
  const fork = async (): Promise<void> => {
    const question = `Put every lane on ${lane.id}’s files? The others start afresh, and their work is kept as patches.`;
    if (confirm(question)) await send(race, { type: 'fork', lane: lane.id });
  };
  const tickOf = (change: Change): ReactNode => (
    <label className="file-tick">
      <input
        type="checkbox"
        aria-label={`Land ${change.path}`}
        disabled={!lane.state.files.includes(change.path)}
        checked={lane.state.files.includes(change.path) && !left.includes(change.path)}
        onChange={({ target }) => tick(change, target.checked)}
      />
    </label>
  );

  return (
    <section className="card" aria-label="Changes">
      <header>
        <Choices
          label="Changes of"
          options={race.lanes.map((each) => ({ value: each.id, content: <LaneName lane={each} /> }))}
          value={lane.id}
          onChange={setPicked}
        />
        <select
          aria-label="Compared with"
          value={against || beside ? comparison : ''}
          onChange={({ target }) => setComparison(target.value)}
        >
          <option value="">against the start</option>
          {lane.reviewed && <option value={SINCE_REVIEW}>since your comments</option>}
          {rivals
            .flatMap(({ id }) => [`beside lane ${id}`, `against lane ${id}`])
            .map((text) => (
              <option key={text}>{text}</option>
            ))}
        </select>
        <div className="actions landing">
          {rivals.length > 0 && (
            <Button
              icon="fork"
              look="quiet"
              label={`Fork from ${lane.id}`}
              pending={forking.pending}
              onClick={() => forking.run(fork)}
            />
          )}
          <Land key={lane.id} race={race} lane={lane} unticked={unticked} offersBranch />
        </div>
        <Alert text={forking.error} />
      </header>
      {/* The key drops the diffs as soon as a result changes, so that what is shown is what would land. */}
      <Files
        key={JSON.stringify([lane.id, comparison, resultsOf(race), lane.start?.tree])}
        {...{ race, lane, against, beside }}
        tickOf={rival('against') ? undefined : tickOf}
      />
    </section>
  );
}

interface FilesProps {
  race: RaceState;
  lane: RaceLane;
  against?: string;
  beside?: RaceLane;
  tickOf?(change: Change): ReactNode;
}

function Files({ race, lane, against, beside, tickOf }: FilesProps): ReactNode {
  const query = { against };
  const own = useResource(CHANGES, { params: { id: race.id, lane: lane.id }, query });
  const other = useResource(CHANGES, beside ? { params: { id: race.id, lane: beside.id }, query } : null);
  if (!own.data || (beside && !other.data)) return <Alert text={own.error ?? other.error} />;
  const changes = [...own.data, ...(other.data ?? []).filter(({ path }) => !lane.state.files.includes(path))];
  if (changes.length === 0) return <p className="output muted">No file differs.</p>;
  const patchOf = (change: Change, of: RaceLane): ReactNode => (
    <FilePatch race={race} lane={of} against={against} change={change} />
  );
  return (
    <ChangedFiles
      changes={changes.toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role))}
      tickOf={tickOf}
      patchOf={(change) =>
        beside ? (
          <div className="beside">
            {[lane, beside].map((each) => (
              <section key={each.id} aria-label={`${change.path} in lane ${each.id}`}>
                <LaneName lane={each} />
                {patchOf(change, each)}
              </section>
            ))}
          </div>
        ) : (
          patchOf(change, lane)
        )
      }
    />
  );
}

function FilePatch({
  race,
  lane,
  against,
  change: { path, oldPath },
}: {
  race: RaceState;
  lane: RaceLane;
  against?: string;
  change: Change;
}): ReactNode {
  const { data, error } = useResource('get /api/races/{id}/lanes/{lane}/patch', {
    params: { id: race.id, lane: lane.id },
    query: { against, path, old_path: oldPath },
  });
  if (!data) return <Alert text={error} />;
  return (
    <CommentedPatch
      {...{ race, lane, path }}
      patch={data.patch || 'Not changed.'}
      oldPath={against ? null : (oldPath ?? path)}
    />
  );
}
