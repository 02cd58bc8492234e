import { memo, type ReactNode } from 'react';
import type { Exchange as Turn } from '../../server/code/turn-log.ts';
import { describeFailure } from '../api/refusals.ts';
import { Transcript } from '../transcript/transcript.tsx';
import { Alert } from '../ui/alert.tsx';
import { Outcome } from './outcome.tsx';
import { Receipt } from './receipt.tsx';

/** Why a turn ended before its worker was done, by the receipt's word for it. */
const EARLY_ENDS: Record<string, string> = {
  cancelled: 'Stopped',
  interrupted: 'Stopped',
  budget: 'Reached the spending limit',
  max_steps: 'Reached the step limit',
  tool_loop: 'Stopped: it kept repeating a tool call',
};

interface ExchangeProps {
  conversation: string;
  exchange: Turn;
  worker: string;
  reverted: boolean;
  /** While the turn runs, the number of the latest event. `exchange` changes in place, so this has it drawn again. */
  openAt: number | null;
  /** No turn can be taken back now. */
  locked: boolean;
  isLive: boolean;
}

export const Exchange = memo(({ exchange, worker, openAt, isLive, ...outcome }: ExchangeProps): ReactNode => {
  const { you, blocks, error, receipt, cached_tokens } = exchange;
  const running = openAt !== null;
  const earlyEnd = EARLY_ENDS[receipt?.stopped_reason ?? (running ? '' : 'interrupted')];
  return (
    <article className="exchange" aria-busy={running}>
      <p className="you">{you}</p>
      <h2>
        {worker}
        {earlyEnd && <span className="badge warn">{earlyEnd}</span>}
      </h2>
      <Transcript
        blocks={blocks.filter((block) => block.kind !== 'error' || block.text !== error)}
        live={running && isLive}
      />
      <Alert text={error && describeFailure(error)} />
      {!running && <Outcome exchange={exchange} {...outcome} />}
      {!running && receipt && <Receipt receipt={receipt} cachedTokens={cached_tokens} />}
    </article>
  );
});
