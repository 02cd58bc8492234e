import { type ReactNode, useState } from 'react';
import type { LandingRecord } from '../../cohort/state/race-event.ts';
import { type RaceLane, type RaceState, resultOf } from '../../cohort/state/race-state.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { failureOf, NO_FAILURE, useAction } from '../hooks/use-action.ts';
import { useTakeBack } from '../hooks/use-take-back.tsx';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { defaultBranch, type LandCommand, LandDialog, type LandQuestion } from './land-dialog.tsx';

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
  const left = files.filter((path) => unticked[lane.id]?.includes(path));
  const ticked = files.length - left.length;
  const standing = race.landings.filter((each) => each.lane === lane.id && !each.undone);
  const last = standing.findLast(({ token }) => token);
  const isLanded = last !== undefined && last.result === result && last.fileCount === files.length;
  const except = left.map((path) => `${race.source}/${path}`);
  const shown: LandCommand = { type: 'land', lane: lane.id, result, except, ifFit: true, seenDisputes: [] };

  const ask = (command: LandCommand): void => setQuestion({ command, ...NO_FAILURE });
  const attempt = (command: LandCommand): void =>
    landing.run(async () => {
      try {
        const landed = await send(race, command);
        const hasNews = !landed.token || landed.install.length > 0;
        setQuestion(hasNews ? { command, landed, ...NO_FAILURE } : null);
      } catch (thrown) {
        setQuestion({ command, ...failureOf(thrown) });
      }
    });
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
      {[...new Map(standing.map((each) => [each.token ?? each.branch, each]))].map(([key, each]) => (
        <span key={key} className="badge good" role="status">
          <Icon name="check" />
          {describe(each, result)}
        </span>
      ))}
      {offersBranch && (
        <Button
          look="quiet"
          disabled={ticked === 0}
          onClick={() => ask({ ...shown, branch: defaultBranch(race, lane) })}
        >
          Commit
        </Button>
      )}
      <Button
        look={offersBranch ? 'quiet' : 'plain'}
        disabled={ticked === 0}
        onClick={() => ask({ ...shown, pullRequest: {} })}
      >
        Pull request
      </Button>
      {!isLanded && undo}
      {/* Both in one place, so that the button keeps the keyboard's focus as it changes. */}
      {isLanded ? (
        undo
      ) : (
        <Button
          icon="land"
          look={lane.id === race.verdict?.pick ? 'primary' : 'plain'}
          pending={landing.pending}
          disabled={ticked === 0}
          onClick={() => attempt(shown)}
        >
          Land {left.length > 0 ? `${counted(ticked, 'file')} of ${lane.id}` : lane.id}
        </Button>
      )}
      {undoing.alert}
      {question && (
        <LandDialog
          {...{ race, lane, question }}
          pending={landing.pending}
          onLand={attempt}
          onAsk={ask}
          onClose={() => setQuestion(null)}
        />
      )}
    </>
  );
}

function describe(
  { lane, branch, fileCount, result, pushed, pullRequest }: LandingRecord,
  present?: string,
): ReactNode {
  const earlier = result && result !== present ? ', from an earlier turn' : '';
  if (pullRequest) {
    return (
      <a href={pullRequest} target="_blank" rel="noreferrer">
        Pull request #{pullRequest.split('/').at(-1)}
        {earlier}
      </a>
    );
  }
  if (branch) return `${pushed ? 'Pushed' : 'Committed'} ${lane} to ${branch}${earlier}`;
  return `Landed ${fileCount === undefined ? '' : `${counted(fileCount, 'file')} of `}${lane}${earlier}`;
}
