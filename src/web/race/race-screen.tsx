import type { ReactNode } from 'react';
import { waitingLanes } from '../../cohort/state/race-state.ts';
import { plainText } from '../../events/plain-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { useJournal } from '../api/use-journal.ts';
import { TitleBar } from '../shell/title-bar.tsx';
import { Alert, withCode } from '../ui/alert.tsx';
import { Fold } from '../ui/fold.tsx';
import { inPageWords } from '../ui/wording.ts';
import { LaneLogs, LanePanes } from './lane-panes.tsx';
import { NextMessage } from './next-message.tsx';
import { Progress } from './progress.tsx';
import { Question } from './question.tsx';
import { Review } from './review.tsx';
import { Scoreboard } from './scoreboard.tsx';

export function RaceScreen({ id }: { id: string }): ReactNode {
  const { race, log, error } = useJournal({ kind: 'race', id }, LaneLogs);
  const isLive = race?.phase !== 'idle' && !error;
  const waiting = race ? waitingLanes(race) : [];
  return (
    <>
      <TitleBar
        title={race?.title ?? 'Race'}
        folder={race?.source}
        status={waiting.length > 0 ? 'Waiting for you' : undefined}
      />
      <div className="scroller">
        <div className="race">
          <Alert text={error} />
          {race?.warnings.map((warning) => (
            <Alert key={warning} tone="warn" text={warning} />
          ))}
          {race && (
            <>
              <Fold className="step" summary={<b>{counted(race.tasks.length, 'task')}</b>}>
                <ol className="tasks" aria-label="Tasks">
                  {race.tasks.map((task, at) => (
                    <li key={at}>{plainText(task)}</li>
                  ))}
                </ol>
              </Fold>
              {waiting.map((lane) => (
                <Question key={lane.id} lane={lane} />
              ))}
              {isLive && <Progress race={race} />}
              {race.phase === 'idle' ? <Review race={race} /> : <Scoreboard race={race} ticking={isLive} />}
              <LanePanes race={race} logs={log} isLive={isLive} />
              <p className="note">{withCode([...race.notices, ...log.notices].map(inPageWords).join('\n'))}</p>
            </>
          )}
        </div>
      </div>
      {(race || !error) && <NextMessage id={id} race={race} />}
    </>
  );
}
