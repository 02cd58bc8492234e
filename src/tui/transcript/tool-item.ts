import type { ToolOutcome } from '../../events/loop-event.ts';
import type { ToolCall } from '../../events/message.ts';
import { describeCall } from '../../events/plain-text.ts';
import type { Detail, ToolItem } from './item.ts';

/** At most `max` characters. They are copied, because a slice would keep the whole of the original alive. */
export function excerpt(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${Buffer.from(text.slice(0, max)).toString()}\n… ${text.length - max} more characters`;
}

/** A lane's folder is a long path that says nothing, so it is left out of the call's line. */
export function callLine(call: ToolCall, workdir: string): string {
  const line = describeCall(call, 400);
  return workdir ? line.replaceAll(`${workdir}/`, '') : line;
}

export function startedTool(call: ToolCall, workdir: string, maxChars: number): ToolItem {
  const given = Object.entries(call.arguments).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const details: Detail[] = given.length > 0 ? [{ kind: 'input', text: excerpt(given.join('\n'), maxChars) }] : [];
  return { kind: 'tool', id: call.id, text: callLine(call, workdir), state: 'running', details, open: false };
}

export function finishedTool(started: ToolItem, outcome: ToolOutcome, maxChars: number): ToolItem {
  const { output, error, success, denied, patches = [] } = outcome;
  const said = [...new Set([error?.trimEnd(), output.trimEnd()])].filter(Boolean).join('\n');
  const patch = patches.map((file) => file.patch.trimEnd()).join('\n');
  const details: Detail[] = [
    // A patch says all that the arguments did.
    ...(patch ? [{ kind: 'patch', text: excerpt(patch, maxChars) } as const] : started.details),
    ...(said ? [{ kind: 'output', text: excerpt(said, maxChars) } as const] : []),
  ];
  return { ...started, state: success ? 'succeeded' : denied ? 'denied' : 'failed', details };
}
