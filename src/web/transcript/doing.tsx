import type { ReactNode } from 'react';
import { showSeconds } from '../../events/figure.ts';
import type { LaneState } from '../../events/lane-state.ts';
import { describeCall } from '../../events/plain-text.ts';
import { useNow } from '../hooks/use-now.ts';
import { Icon } from '../ui/icon.tsx';
import { shortenPaths } from '../ui/wording.ts';

const WORDS = {
  queue: 'Waiting for a free place',
  setup: 'Setting up',
  waiting: 'Working',
  thinking: 'Thinking',
  writing: 'Writing',
  saving: 'Taking a snapshot',
};

/** What a running lane is doing now, and for how long its turn has run. `text` stands in for the lane's activity. */
export function Doing({ lane: { activity, open }, text }: { lane: LaneState; text?: string }): ReactNode {
  const now = useNow(open !== null);
  const doing =
    activity?.kind === 'tool'
      ? shortenPaths(describeCall(activity.call, 400))
      : [WORDS[activity?.kind ?? 'saving'], activity?.doing].filter(Boolean).join(': ');
  return (
    <p className="doing">
      <Icon name="spinner" />
      <span>{text ?? doing}</span>
      {open && <time>{showSeconds(Math.max(0, now - open.startedAt) / 1000)}</time>}
    </p>
  );
}
