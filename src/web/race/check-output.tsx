import type { ReactNode } from 'react';
import { plainText } from '../../events/plain-text.ts';
import { Fold } from '../ui/fold.tsx';

/** A runner prints its failures last. */
function scrollToEnd(box: HTMLElement | null): void {
  box?.scrollTo({ top: box.scrollHeight });
}

export function CheckOutput({
  title,
  output,
  startOpen = true,
}: {
  title: string;
  output: string;
  startOpen?: boolean;
}): ReactNode {
  if (!output) return null;
  return (
    <Fold className="step check-output" startOpen={startOpen} summary={<b>{title}</b>}>
      <pre className="output" ref={scrollToEnd}>
        {plainText(output).trimEnd()}
      </pre>
    </Fold>
  );
}
