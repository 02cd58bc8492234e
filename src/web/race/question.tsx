import type { ReactNode } from 'react';
import type { RaceLane } from '../../cohort/state/race-state.ts';
import { plainText } from '../../events/plain-text.ts';
import { Markdown } from '../transcript/markdown.tsx';
import { LaneName } from './lane-name.tsx';

export function Question({ lane }: { lane: RaceLane }): ReactNode {
  return (
    <section className="card question" aria-label={`Question of lane ${lane.id}`}>
      <div className="actions">
        <LaneName lane={lane} />
        <span className="badge warn">waiting for you</span>
      </div>
      <Markdown text={plainText(lane.state.question ?? '')} />
      <p className="note">
        Answer below: to this lane alone, or to every lane, which tells the others the question too.
      </p>
    </section>
  );
}
