import { type ReactNode, useState } from 'react';
import type { LandingRecord } from '../../cohort/state/race-event.ts';
import { type RaceLane, type RaceState, resultOf } from '../../cohort/state/race-state.ts';
import type { CommandOf } from '../../lanes/race/command.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { failureOf, NO_FAILURE, useAction } from '../hooks/use-action.ts';
import { useTakeBack } from '../hooks/use-take-back.tsx';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { LandDialog, type LandQuestion, whyUnfit } from './land-dialog.tsx';

/** By lane, the files that the user has left out of its landing. */
export type Unticked = Record<string, string[]>;

interface LandProps {
  race: RaceState;
  lane: RaceLane;
  unticked: Unticked;
  offersBranch?: boolean;
}

/** A lane's landings, and the buttons that land the result which is shown and take a landing back. */
export function Land({ race, lane, unticked, offersBranch }: LandProps): ReactNode {
  const [question, setQuestion] = useState<LandQuestion | null>(null);
  const landing = useAction();
  const undoing = useTakeBack(race);
  const { files } = lane.state;
  const result = resultOf(race, lane) ?? undefined;
  const ticked = files.filter((path) => !unticked[lane.id]?.includes(path));
  const only = ticked.length < files.length ? ticked.map((path) => `${race.source}/${path}`) : undefined;
  const standing = race.landings.filter((each) => each.lane === lane.id && !each.undone);
  const last = standing.findLast(({ token }) => token);
  const isLanded = last !== undefined && last.result === result && last.fileCount === files.length;

  const attempt = (command: CommandOf<'land'>): void =>
    landing.run(async () => {
      try {
        const { files: landed } = await send(race, command);
        setQuestion(landed.length > 0 ? null : { command, error: 'Your files have this already.', refusal: null });
      } catch (thrown) {
        setQuestion({ command, ...failureOf(thrown) });
      }
    });
  const start = (branch?: string): void => {
    const command: CommandOf<'land'> = { type: 'land', lane: lane.id, result, only, branch, seenDisputes: [] };
    if (branch || whyUnfit(race, lane)) setQuestion({ command, ...NO_FAILURE });
    else attempt(command);
  };
  const undo = last?.token && (
    <Button
      icon="undo"
      pending={undoing.pending}
      onClick={() => undoing.run({ type: 'undo', token: last.token ?? undefined })}
    >
      Undo
    </Button>
  );

  return (
    <>
      {standing.map((each) => (
        <span key={each.token ?? each.branch} className="badge good" role="status">
          <Icon name="check" />
          {describe(each, result)}
        </span>
      ))}
      {offersBranch && (
        <Button look="quiet" disabled={ticked.length === 0} onClick={() => start(`chimera/${race.id}-${lane.id}`)}>
          Commit to a branch
        </Button>
      )}
      {!isLanded && undo}
      {/* Both in one place, so that the button keeps the keyboard's focus as it changes. */}
      {isLanded ? (
        undo
      ) : (
        <Button
          icon="land"
          look={lane.id === race.verdict?.pick ? 'primary' : 'plain'}
          pending={landing.pending}
          disabled={ticked.length === 0}
          onClick={() => start()}
        >
          Land {only ? `${counted(only.length, 'file')} of ${lane.id}` : lane.id}
        </Button>
      )}
      {undoing.alert}
      {question && (
        <LandDialog race={race} lane={lane} question={question} onLand={attempt} onClose={() => setQuestion(null)} />
      )}
    </>
  );
}

function describe({ lane, branch, fileCount, result }: LandingRecord, present: string | undefined): string {
  if (branch) return `Committed ${lane} to ${branch}`;
  const earlier = result && result !== present ? ', from an earlier turn' : '';
  return `Landed ${fileCount === undefined ? '' : `${counted(fileCount, 'file')} of `}${lane}${earlier}`;
}
