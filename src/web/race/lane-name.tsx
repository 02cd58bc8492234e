import type { ReactNode } from 'react';
import type { RaceLane } from '../../cohort/state/race-state.ts';

const COLOURS = 6;

/** A lane's letter, in the colour that it has all over the screen. */
export function LaneMark({ id }: { id: string }): ReactNode {
  return <span className={`lane-mark lane-${Number.parseInt(id, 36) % COLOURS}`}>{id}</span>;
}

export function LaneName({ lane: { id, label } }: { lane: RaceLane }): ReactNode {
  return (
    <span className="lane-name">
      <LaneMark id={id} /> {label}
    </span>
  );
}
