import type { ReactNode } from 'react';
import { earlyStop } from '../../cohort/state/early-stop.ts';
import { canSkipChecks, type RaceState } from '../../cohort/state/race-state.ts';
import { runningChecksLine } from '../../report/race/running-checks.ts';
import { listed } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { useNow } from '../hooks/use-now.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { RaceAlert } from './budget.tsx';

const PHASES = {
  preparing: 'Giving each lane a copy of your files',
  running: 'The lanes are working',
  checking: 'Testing the results against each other',
  examining: 'The examiner is looking for differences',
  idle: '',
};

export function Progress({ race }: { race: RaceState }): ReactNode {
  const { phase, checkProgress, runningChecks, checksSkipped } = race;
  const now = useNow(runningChecks.length > 0);
  const skipping = useAction();
  return (
    <>
      <div className="progress">
        <div className="doing" role="status">
          <Icon name="spinner" />
          <span>{PHASES[phase]}</span>
          {/* Tests also run while lanes still work, and a full bar would then say that the lanes are done. */}
          {phase === 'checking' && checkProgress && (
            <progress aria-label="Checks run" value={checkProgress.done} max={checkProgress.total} />
          )}
        </div>
        {/* Outside the status, which a screen reader would read out again each second. */}
        <span className="muted" role="timer" aria-label="Running checks">
          {checksSkipped ? 'The checks are skipped' : runningChecksLine(race, now)}
        </span>
        {canSkipChecks(race) && (
          <Button look="quiet" onClick={() => skipping.run(() => send(race, { type: 'skip_checks' }))}>
            Skip the checks
          </Button>
        )}
      </div>
      <RaceAlert race={race} failure={skipping} />
      <OfferToStop race={race} />
    </>
  );
}

function OfferToStop({ race }: { race: RaceState }): ReactNode {
  const stopping = useAction();
  const stop = earlyStop(race);
  if (!stop || race.settings.stopWhenProven) return null;
  return (
    <section className="card verdict winner" aria-label="A lane is proven">
      <div className="verdict-words" role="status">
        <h2>{stop.reason}</h2>
        <p className="muted">You can stop {listed(stop.others.map(({ id }) => id))} now. All work so far is kept.</p>
      </div>
      <Button pending={stopping.pending} onClick={() => stopping.run(() => send(race, { type: 'stop_others' }))}>
        Stop the others
      </Button>
      <RaceAlert race={race} failure={stopping} />
    </section>
  );
}
