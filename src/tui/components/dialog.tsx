import { Box } from 'ink';
import type { ReactNode } from 'react';
import { span } from '../text/line.ts';
import { useTheme } from './context.ts';
import { Frame } from './frame.tsx';
import { Row } from './text.tsx';

interface DialogProps {
  height: number;
  head: ReactNode;
  list: ReactNode;
  /** More about the chosen item. It is cut first when the screen is short. */
  detail: ReactNode;
  hints: string;
}

export function Dialog({ height, head, list, detail, hints }: DialogProps): ReactNode {
  const { dim } = useTheme();
  return (
    <Frame height={height} rowGap={1}>
      {head}
      <Box flexDirection="column" flexGrow={1} flexShrink={0} flexBasis="35%">
        {list}
      </Box>
      <Box flexDirection="column" overflowY="hidden">
        <Box flexDirection="column" flexShrink={0}>
          {detail}
        </Box>
      </Box>
      <Row line={[span(hints, dim)]} />
    </Frame>
  );
}
