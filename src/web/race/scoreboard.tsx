import type { ReactNode } from 'react';
import {
  checkOf,
  lanesAndExaminer,
  type RaceLane,
  type RaceState,
  waitingLanes,
} from '../../cohort/state/race-state.ts';
import { showCost, showCount, showSeconds } from '../../events/figure.ts';
import { totalsOf } from '../../events/lane-state.ts';
import { oneLine, plainText } from '../../events/plain-text.ts';
import { showReason } from '../../events/reason.ts';
import type { Totals } from '../../events/totals.ts';
import { isUnprovenWin, winQualifier } from '../../verdict/ranking/outcome.ts';
import type { LaneVerdict } from '../../verdict/verdict.ts';
import { LineCounts } from '../diff/changed-files.tsx';
import { useNow } from '../hooks/use-now.ts';
import { Markdown } from '../transcript/markdown.tsx';
import { CheckBadge } from '../ui/check-badge.tsx';
import { Fold } from '../ui/fold.tsx';
import { CheckOutput } from './check-output.tsx';
import { LaneName } from './lane-name.tsx';

const FIGURES: Record<string, (totals: Totals) => string> = {
  Cost: ({ costUsd }) => showCost(costUsd),
  In: ({ tokensIn }) => showCount(tokensIn),
  Out: ({ tokensOut }) => showCount(tokensOut),
  Steps: ({ steps }) => showCount(steps),
  Time: ({ elapsedS }) => showSeconds(elapsedS),
};

interface LaneProps {
  race: RaceState;
  lane: RaceLane;
}

function judged({ verdict }: RaceState, { id }: RaceLane): LaneVerdict | undefined {
  return verdict?.lanes.find((lane) => lane.id === id);
}

export function Scoreboard({ race, ticking }: { race: RaceState; ticking: boolean }): ReactNode {
  const now = useNow(ticking);
  const isIdle = race.phase === 'idle';
  const gates = race.verdict?.gates.map(({ name }) => name) ?? [];
  const rankOf = (lane: RaceLane): number => judged(race, lane)?.rank ?? race.lanes.length + 1;
  return (
    <div className="card table-frame">
      <table className="scoreboard" aria-label="Scoreboard">
        <thead>
          <tr>
            {['Lane', isIdle ? 'Result' : 'Status', ...gates, 'Lines', ...Object.keys(FIGURES)].map((title, at) => (
              <th key={at}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lanesAndExaminer(race)
            .toSorted((a, b) => rankOf(a) - rankOf(b))
            .map((lane) => (
              <tr key={lane.id}>
                <th scope="row">
                  <LaneName lane={lane} />
                </th>
                <td>{isIdle ? <Result race={race} lane={lane} /> : <Status race={race} lane={lane} />}</td>
                {gates.map((gate) => (
                  <td key={gate} data-title={gate}>
                    {lane !== race.examiner && <CheckBadge brief state={judged(race, lane)?.checks[gate] ?? 'none'} />}
                  </td>
                ))}
                <td>{lane !== race.examiner && lane.state.lines && <LineCounts {...lane.state.lines} />}</td>
                {Object.entries(FIGURES).map(([title, show]) => (
                  <td key={title} data-title={title}>
                    {show(totalsOf(lane.state, now))}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      {isIdle && <FailedChecks race={race} />}
    </div>
  );
}

function Status({ race, lane }: LaneProps): ReactNode {
  const { liveness, reason } = lane.state;
  const check = checkOf(race, lane);
  return (
    <div className="result">
      {waitingLanes(race).includes(lane) ? 'waiting for you' : inWords((liveness === 'done' && reason) || liveness)}
      {check && <LaneCheck race={race} lane={lane} />}
    </div>
  );
}

/** A lane that failed in another way gets no tick, even if its own check passed. */
function LaneCheck({ race, lane }: LaneProps): ReactNode {
  const state = checkOf(race, lane) ?? 'none';
  const hasFailed = lane.state.reason !== 'completed' || Boolean(judged(race, lane)?.failure);
  return state === 'passed' && hasFailed ? (
    <span className="badge muted">Check passed</span>
  ) : (
    <CheckBadge state={state} />
  );
}

function inWords(code: string): string {
  return showReason(code).replace(/[_:]/g, ' ');
}

function Result({ race, lane }: LaneProps): ReactNode {
  const { verdict } = race;
  const { reason, error, answer } = lane.state;
  const { flags = [], why = '' } = judged(race, lane) ?? {};
  if (waitingLanes(race).includes(lane)) return <Status race={race} lane={lane} />;
  const warnings = reason === 'completed' || !reason ? flags : [reason, ...flags];
  return (
    <div className="result">
      {lane.id === verdict?.winner && (
        <span className={`badge ${isUnprovenWin(verdict) ? 'warn' : 'winner'}`}>Winner{winQualifier(verdict)}</span>
      )}
      {lane !== race.examiner && <LaneCheck race={race} lane={lane} />}
      {warnings.map((warning) => (
        <span key={warning} className="badge warn">
          {inWords(warning)}
        </span>
      ))}
      <p className="note">{plainText(why)}</p>
      {error && <p className="note bad">{oneLine(error, 400)}</p>}
      {answer && (
        <Fold className="step" summary={<span>“{oneLine(answer.replace(/[`*]|^#+ /gm, ''), 200)}”</span>}>
          <Markdown text={plainText(answer)} />
        </Fold>
      )}
    </div>
  );
}

/** Only the first starts open, so that the diffs stay in view. */
function FailedChecks({ race: { evidence, verdict } }: { race: RaceState }): ReactNode {
  const outputs = (evidence?.lanes ?? []).flatMap(({ id, output, gates = [] }) =>
    [{ name: 'the check', output: verdict?.setupFault ? '' : output }, ...gates]
      .filter((run) => run.output)
      .map((run) => ({ title: `The output of ${run.name} on ${id}`, output: run.output })),
  );
  return outputs.map((run, at) => <CheckOutput key={run.title} {...run} startOpen={at === 0} />);
}
