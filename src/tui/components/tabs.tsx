import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Line } from '../text/line.ts';
import { chosenLine, windowStart } from '../text/list.ts';
import { widthOf } from '../text/width.ts';
import { useTheme } from './context.ts';
import { Slot } from './slot.tsx';
import { Row } from './text.tsx';

const MIN_TAB_WIDTH = 6;

/** Tabs of one width, as many around the chosen one as fit. Each is a slot named by its index. */
export function Tabs({ width, tabs, chosen }: { width: number; tabs: Line[]; chosen: number }): ReactNode {
  const theme = useTheme();
  const each = Math.max(MIN_TAB_WIDTH, Math.min(Math.max(...tabs.map(widthOf)) + 2, Math.floor(width / tabs.length)));
  const count = Math.floor(width / each);
  const start = windowStart(tabs.length, chosen, count);
  return (
    <Box height={1}>
      {tabs.slice(start, start + count).map((tab, x) => (
        <Slot key={x} name={`${start + x}`} width={each} paddingRight={1} flexDirection="column">
          <Row line={start + x === chosen ? chosenLine(tab, each - 1, theme) : tab} />
        </Slot>
      ))}
    </Box>
  );
}
