import type { ReactNode } from 'react';
import type { ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall as Call } from '../../events/message.ts';
import { describeCall, oneLine, plainText } from '../../events/plain-text.ts';
import { Patch } from '../diff/patch.tsx';
import { Fold } from '../ui/fold.tsx';
import { Icon } from '../ui/icon.tsx';
import { shortenPaths } from '../ui/wording.ts';

const MAX_LINE_CHARS = 400;
const MAX_ARGUMENT_CHARS = 4000;

interface ToolCallProps {
  call: Call;
  outcome: ToolOutcome | null;
  /** Whether a call with no outcome may still get one. */
  live: boolean;
}

export function ToolCall({ call, outcome, live }: ToolCallProps): ReactNode {
  const name = oneLine(call.name, MAX_LINE_CHARS);
  const subject = describeCall({ ...call, name: '' }, MAX_LINE_CHARS);
  const summary = (
    <>
      <Status outcome={outcome} live={live} />
      <b title={name}>{shortenPaths(name)}</b>
      {outcome?.denied && <span className="badge warn">denied</span>}
      {subject && <code title={subject}>{shortenPaths(subject)}</code>}
    </>
  );
  return (
    <Fold className="step" summary={summary}>
      <div className="step-body">
        {outcome?.patches?.length ? (
          outcome.patches.map(({ path, patch }) => <Patch key={path} path={path} patch={patch} />)
        ) : (
          <Details call={call} outcome={outcome} />
        )}
      </div>
    </Fold>
  );
}

function Status({ outcome, live }: Omit<ToolCallProps, 'call'>): ReactNode {
  if (outcome) return outcome.success ? <Icon name="check" label="done" /> : <Icon name="cross" label="failed" />;
  return live ? <Icon name="spinner" label="running" /> : <Icon name="dash" label="not finished" />;
}

function Details({ call, outcome }: Omit<ToolCallProps, 'live'>): ReactNode {
  const given = Object.entries(call.arguments).map(
    ([name, value]) =>
      `${name}: ${(typeof value === 'string' ? value : JSON.stringify(value)).slice(0, MAX_ARGUMENT_CHARS)}`,
  );
  const result = [...new Set([outcome?.output, outcome?.error])].filter(Boolean);
  return (
    <>
      {given.length > 0 && <pre className="output muted">{plainText(given.join('\n'))}</pre>}
      {outcome && <pre className="output">{plainText(result.join('\n')) || '(no output)'}</pre>}
    </>
  );
}
