import { memo, type ReactNode } from 'react';
import type { Block } from '../../events/block-list.ts';
import { plainText } from '../../events/plain-text.ts';
import { Alert } from '../ui/alert.tsx';
import { Fold } from '../ui/fold.tsx';
import { Icon } from '../ui/icon.tsx';
import { Markdown } from './markdown.tsx';
import { ToolCall } from './tool-call.tsx';

const THOUGHT = (
  <>
    <Icon name="thought" />
    <b>Reasoning</b>
  </>
);

export function Transcript({ blocks, live }: { blocks: Block[]; live: boolean }): ReactNode {
  return (
    <div className="transcript">
      {blocks.map((block, at) => (
        <BlockView key={at} block={block} live={live} />
      ))}
    </div>
  );
}

const BlockView = memo(({ block, live }: { block: Block; live: boolean }): ReactNode => {
  switch (block.kind) {
    case 'text':
      return <Markdown text={plainText(block.text)} />;
    case 'thinking':
      return (
        <Fold className="step" summary={THOUGHT}>
          <p className="thought">{plainText(block.text)}</p>
        </Fold>
      );
    case 'tool':
      return <ToolCall call={block.call} outcome={block.outcome} live={live} />;
    case 'user':
      return <p className="you">{block.text}</p>;
    case 'note':
      return <p className="note">{plainText(block.text)}</p>;
    case 'error':
      return <Alert text={block.text} />;
  }
});
