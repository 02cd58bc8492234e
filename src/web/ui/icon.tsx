import type { ReactNode } from 'react';

const CIRCLE = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

const PATHS = {
  alert: 'M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01',
  check: 'm3 8.5 3.25 3.25L13 4.75',
  chevron: 'm6 3.5 4.5 4.5L6 12.5',
  clip: 'm13 7.5-5 5a3.2 3.2 0 0 1-4.5-4.5l5.3-5.3a2.1 2.1 0 0 1 3 3L6.6 10.9a1 1 0 0 1-1.5-1.5L9.5 5',
  cross: 'm4 4 8 8M12 4l-8 8',
  dash: 'M4 8h8',
  folder: 'M1.75 3.25h4.5l1.5 1.75h6.5v7.75H1.75z',
  fork: 'M4 2.5v3c0 3 4 2 4 5v3M12 2.5v3c0 3-4 2-4 5',
  land: 'M8 2v8M4.5 6.75 8 10.25l3.5-3.5M2.5 13.5h11',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  plus: 'M8 3v10M3 8h10',
  race: 'M2.5 4h6M2.5 8h11M2.5 12h8.5',
  send: 'M8 13V3M3.5 7.5 8 3l4.5 4.5',
  shield: 'M8 1.75 2.75 3.5v4.25c0 3 2 5.25 5.25 6.5 3.25-1.25 5.25-3.5 5.25-6.5V3.5z',
  sliders: 'M2.5 5h11M2.5 11h11M6 3v4M10 9v4',
  spinner: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  stop: 'M4.5 4.5h7v7h-7z',
  theme: `${CIRCLE}M8 2v12M8 5h5M8 8h6M8 11h5`,
  thought: `${CIRCLE}M5.25 8v.01M8 8v.01M10.75 8v.01`,
  trash: 'M2.5 4.25h11M6 4V2.25h4V4M4 4.5l.6 9.25h6.8L12 4.5',
  undo: 'M5.5 2.75 2.5 5.75l3 3M3 5.75h6.75a3.75 3.75 0 0 1 0 7.5H6',
};

export type IconName = keyof typeof PATHS;

/** Without a label it is decoration, hidden from screen readers. */
export function Icon({ name, label }: { name: IconName; label?: string }): ReactNode {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}
