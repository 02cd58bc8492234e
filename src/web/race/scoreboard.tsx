import type { ReactNode } from 'react';
import { showCost, showCount, showSeconds } from '../../events/figure.ts';
import { type LaneState, NEW_LANE, totalsOf } from '../../events/lane-state.ts';
import { plainText } from '../../events/plain-text.ts';
import type { Totals } from '../../events/totals.ts';
import type { RaceReply } from '../../server/races/replies.ts';
import { isUnprovenWin, winQualifier } from '../../verdict/ranking/outcome.ts';
import { LineCounts } from '../diff/changed-files.tsx';
import { useNow } from '../hooks/use-now.ts';
import { CheckBadge } from '../ui/check-badge.tsx';
import { LaneName } from './lane-name.tsx';
import type { LiveRace } from './live-race.ts';

type Lane = RaceReply['lanes'][number];

const FIGURES: Record<string, (totals: Totals) => string> = {
  Cost: ({ costUsd }) => showCost(costUsd),
  In: ({ tokensIn }) => showCount(tokensIn),
  Out: ({ tokensOut }) => showCount(tokensOut),
  Steps: ({ steps }) => showCount(steps),
  Time: ({ elapsedS }) => showSeconds(elapsedS),
};

export function Scoreboard({ race, live }: { race: RaceReply; live: LiveRace }): ReactNode {
  const now = useNow(race.running);
  const lanes = race.running ? race.lanes : race.lanes.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  return (
    <div className="card table-frame">
      <table className="scoreboard" aria-label="Scoreboard">
        <thead>
          <tr>
            {['Lane', race.running ? 'Status' : 'Result', 'Lines', ...Object.keys(FIGURES)].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lanes.map((lane) => {
            const state = live.lanes[lane.id]?.state ?? NEW_LANE;
            const totals = race.running ? totalsOf(state, now) : lane.totals;
            const lines = race.running ? state.lines : lane.diff;
            return (
              <tr key={lane.id}>
                <th scope="row">
                  <LaneName lane={lane} />
                </th>
                <td>{race.running ? statusOf(state) : <Result lane={lane} race={race} />}</td>
                <td>{lines && <LineCounts {...lines} />}</td>
                {Object.entries(FIGURES).map(([title, show]) => (
                  <td key={title} data-title={title}>
                    {show(totals)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function statusOf({ liveness, reason }: LaneState): string {
  return liveness === 'done' && reason ? reason : liveness;
}

function Result({ lane: { id, reason, check, flags, why }, race }: { lane: Lane; race: RaceReply }): ReactNode {
  const warnings = reason === 'completed' || !reason ? flags : [reason, ...flags];
  return (
    <div className="result">
      {id === race.winner && (
        <span className={`badge ${isUnprovenWin(race.evidence) ? 'warn' : 'winner'}`}>
          Winner{winQualifier(race.evidence)}
        </span>
      )}
      <CheckBadge state={check} />
      {warnings.map((warning) => (
        <span key={warning} className="badge warn">
          {warning.replaceAll('_', ' ')}
        </span>
      ))}
      <p className="note">{plainText(why ?? '')}</p>
    </div>
  );
}
