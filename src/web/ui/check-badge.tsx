import type { ReactNode } from 'react';
import { Icon } from './icon.tsx';

const LOOKS = {
  passed: { tone: 'good', icon: 'check', text: 'Check passed' },
  failed: { tone: 'bad', icon: 'cross', text: 'Check failed' },
  abstained: { tone: 'warn', icon: 'dash', text: 'Check abstained' },
  none: { tone: 'muted', icon: 'dash', text: 'Not checked' },
} as const;

/** `brief` is for a column whose heading names the check. */
export function CheckBadge({ state, brief }: { state: keyof typeof LOOKS; brief?: boolean }): ReactNode {
  const { tone, icon, text } = LOOKS[state];
  return (
    <span className={`badge ${tone}`}>
      <Icon name={icon} />
      {brief ? text.replace('Check ', '') : text}
    </span>
  );
}
