import type { ReactNode } from 'react';
import type { Block } from '../../events/block-list.ts';
import { saysNotDelivered } from '../../events/driver.ts';
import { type RaceName, send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';

/** The user's latest message, if its worker could not take it in mid-turn and it has not been queued since. */
function undelivered(blocks: Block[]): string | null {
  const at = blocks.findLastIndex(({ kind }) => kind === 'user');
  const message = blocks[at];
  const notes = blocks.slice(at).flatMap((block) => (block.kind === 'note' ? block.text : []));
  // Its attachments are not in the transcript, so such a message has to be written again.
  const isLost = notes.some(saysNotDelivered) && !notes.some((note) => /^(queued|attached)\b/.test(note));
  return isLost && message?.kind === 'user' ? message.text : null;
}

/** Offers to make a message that was not delivered the lane's next turn. */
export function QueueIt({ race, lane, blocks }: { race: RaceName; lane: string; blocks: Block[] }): ReactNode {
  const { run, error } = useAction();
  const text = undelivered(blocks);
  if (text === null) return null;
  return (
    <Alert tone="warn" text={error ?? 'Your message did not reach this agent. It can be its next turn.'}>
      <Button onClick={() => run(() => send(race, { type: 'send', text, lanes: [lane], as: 'follow_up' }))}>
        Queue it
      </Button>
    </Alert>
  );
}
