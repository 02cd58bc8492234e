import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { type Line, paint, type Style, span } from '../text/line.ts';
import { Frame } from './frame.tsx';
import { Slot } from './slot.tsx';
import { Row } from './text.tsx';

interface PaneProps {
  id: string;
  name: Line;
  /** The lane's colour, on the focused pane only. */
  focus: Style | null;
}

/** The name is set into the top edge. The slots are `text ID`, and `activity ID` in the bottom edge. */
function PaneFrame({ id, name, focus }: PaneProps): ReactNode {
  return (
    <Slot name={`pane ${id}`} flexGrow={1} flexBasis={0}>
      <Frame flexGrow={1} heavy={focus !== null} border={focus ?? undefined}>
        <Box marginTop={-1}>
          <Text wrap="truncate">{` ${paint(name)}`}</Text>
          <Row line={[span(' ')]} />
        </Box>
        <Slot name={`text ${id}`} flexGrow={1} />
        <Slot name={`activity ${id}`} height={1} marginBottom={-1} flexShrink={0} />
      </Frame>
    </Slot>
  );
}

/** A short last row has wider panes. */
export function PaneGrid({ rows, height }: { rows: PaneProps[][]; height: number }): ReactNode {
  return (
    <Box height={height} flexDirection="column">
      {rows.map((panes) => (
        <Box key={panes[0]?.id} flexGrow={1} flexBasis={0}>
          {panes.map((pane) => (
            <PaneFrame key={pane.id} {...pane} />
          ))}
        </Box>
      ))}
    </Box>
  );
}
