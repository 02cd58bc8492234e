import { Fragment, type ReactNode } from 'react';
import { showCost, showCount } from '../../events/figure.ts';
import { plainText } from '../../events/plain-text.ts';
import type { Receipt as TurnReceipt } from '../../events/receipt.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { Fold } from '../ui/fold.tsx';

const NOT_REPORTED = 'not reported';

const cost = (value: number | null): string | null => (value === null ? null : showCost({ value, partial: false }));
const count = (value: number | null): string | undefined => value?.toLocaleString('en');

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Receipt({ receipt, cachedTokens }: { receipt: TurnReceipt; cachedTokens: number | null }): ReactNode {
  const { model, steps, prompt_tokens: sent, completion_tokens: written, usd, tainted, refused_writes } = receipt;
  const brief = [
    'Receipt',
    model,
    steps !== null && counted(steps, 'step'),
    sent !== null && written !== null && `${showCount({ value: sent + written, partial: false })} tokens`,
    cost(usd),
    tainted && 'read untrusted content',
    refused_writes.length > 0 && `${counted(refused_writes.length, 'write')} refused`,
  ];
  return (
    <Fold className="receipt" summary={brief.filter(Boolean).join(' · ')}>
      <dl ref={scrollIntoView}>
        {Object.entries(linesOf(receipt, cachedTokens))
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{plainText(String(value))}</dd>
            </Fragment>
          ))}
      </dl>
    </Fold>
  );
}

/** A figure always has its line. Anything else has one only if it happened. */
function linesOf(receipt: TurnReceipt, cachedTokens: number | null): Record<string, string | false | null> {
  const { memory_facts_used: facts, tokens_per_second: speed } = receipt;
  return {
    'Ended with': receipt.stopped_reason,
    Model: receipt.model ?? NOT_REPORTED,
    Cost: cost(receipt.usd) ?? NOT_REPORTED,
    Steps: count(receipt.steps) ?? NOT_REPORTED,
    'Prompt tokens': count(receipt.prompt_tokens) ?? NOT_REPORTED,
    'Of those, cached': count(cachedTokens) ?? NOT_REPORTED,
    'Completion tokens': count(receipt.completion_tokens) ?? NOT_REPORTED,
    'Largest context': count(receipt.context_peak_tokens) ?? NOT_REPORTED,
    Speed: speed === null ? NOT_REPORTED : `${Math.round(speed)} tokens a second`,
    Tools: [...new Set(receipt.tool_names)].join(', '),
    Sandbox: receipt.sandbox,
    'Approved for the agent': receipt.auto_approved.join('\n'),
    'Writes refused': receipt.refused_writes.join('\n'),
    'Calls denied': receipt.denied_calls?.join('\n') ?? null,
    'Calls that failed': receipt.failed_calls?.join('\n') ?? null,
    'Tainted by': receipt.tainted_by.join('\n'),
    'Memory recalled': facts > 0 && counted(facts, 'fact'),
    'Memory saved': receipt.memory_saved,
    Roles: Object.entries(receipt.roles_used)
      .map(([role, model]) => `${role}: ${model}`)
      .join('\n'),
    'Repo map': receipt.repo_map_used && 'used',
    Fusion: receipt.fused && 'a panel answered',
  };
}
