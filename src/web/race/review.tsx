import type { ReactNode } from 'react';
import { type RaceState, resultsOf } from '../../cohort/state/race-state.ts';
import { useStored } from '../hooks/use-stored.ts';
import { Changes } from './changes.tsx';
import { Dispute } from './dispute.tsx';
import type { Unticked } from './land.tsx';
import { Matrix } from './matrix.tsx';
import { BehaviourChoice, Probes } from './probes.tsx';
import { Scoreboard } from './scoreboard.tsx';
import { TryCommand } from './try-command.tsx';
import { VerdictCard } from './verdict-card.tsx';

/** An idle race: the verdict, each lane's own account, the diffs, and then the tests behind the verdict. */
export function Review({ race }: { race: RaceState }): ReactNode {
  const [unticked, setUnticked] = useStored<Unticked>(`unticked:${race.id}`, {});
  return (
    <>
      <VerdictCard race={race} unticked={unticked} />
      {race.verdict?.choice && <BehaviourChoice race={race} choice={race.verdict.choice} />}
      <Scoreboard race={race} ticking={false} />
      <Changes race={race} unticked={unticked} onUntick={setUnticked} />
      <div className="evidence">
        {race.verdict?.disputes.map((dispute) => (
          <Dispute key={dispute.id} race={race} dispute={dispute} />
        ))}
        <Matrix cells={race.verdict?.matrix ?? []} />
      </div>
      <Probes race={race} />
      <TryCommand key={JSON.stringify(resultsOf(race))} race={race} />
    </>
  );
}
