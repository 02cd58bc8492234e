import type { ReactNode } from 'react';
import { plainText } from '../../events/plain-text.ts';
import type { RaceReply } from '../../server/races/replies.ts';
import { isUnprovenWin, winQualifier } from '../../verdict/ranking/outcome.ts';
import { Land } from './land.tsx';

const HEADLINES = {
  tie: 'A tie',
  none_passed: 'No lane passed',
  unverified: 'Not verified',
};

export function VerdictCard({ race }: { race: RaceReply }): ReactNode {
  const winner = race.lanes.find(({ id }) => id === race.evidence?.pick);
  return (
    <section
      className={`card verdict ${isUnprovenWin(race.evidence) ? 'unproven' : race.verdict}`}
      aria-label="Verdict"
    >
      <div className="verdict-words">
        <h2>
          {race.verdict === 'winner' ? `${winner?.label} wins${winQualifier(race.evidence)}` : HEADLINES[race.verdict]}
        </h2>
        <p className="muted">{plainText(race.evidence?.summary ?? 'The results were not checked.')}</p>
        {race.scripted && <p className="note">The models’ words in this race came from a script.</p>}
        {race.opinion && (
          <p className="note">
            An opinion from {race.opinion.model}, not evidence: {plainText(race.opinion.reasoning)}
          </p>
        )}
      </div>
      {winner && <Land key={winner.id} race={race} lane={winner.id} look="primary" />}
    </section>
  );
}
