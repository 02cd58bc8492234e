import { Box, type BoxProps } from 'ink';
import type { ReactNode } from 'react';
import { type Line, span, textOf } from '../text/line.ts';
import { windowStart } from '../text/list.ts';
import { useTheme } from './context.ts';
import { Remainder, Slot } from './slot.tsx';
import { Row } from './text.tsx';

interface TableProps {
  rows: readonly Line[][];
  /** By default the last column gives way when the table is too wide. */
  columns?: readonly (BoxProps & { cut?: 'start' })[];
  gap?: number;
}

export function Table({ rows, columns = [], gap = 2 }: TableProps): ReactNode {
  const count = Math.max(0, ...rows.map((row) => row.length));
  return (
    <Box columnGap={gap} flexShrink={0} overflowX="hidden">
      {Array.from({ length: count }, (_, x) => {
        const { cut, ...box } = columns[x] ?? { flexShrink: x === count - 1 ? 1 : 0 };
        return (
          <Box key={x} flexDirection="column" flexShrink={0} {...box}>
            {rows.map((row, y) => (
              <Row key={y} line={row[x] ?? []} cut={cut} />
            ))}
          </Box>
        );
      })}
    </Box>
  );
}

interface ListProps<Item> extends Omit<TableProps, 'rows'> {
  items: readonly Item[];
  chosen: number;
  cells(item: Item): Line[];
}

/** As many items around the chosen one as there is room for. Each row is a slot named by its item's index. */
export function List<Item>({ items, chosen, cells, ...table }: ListProps<Item>): ReactNode {
  const { selected } = useTheme();
  const highlight = (cell: Line): Line => [span(textOf(cell), selected)];
  return (
    <Remainder>
      {({ width, height }) => {
        const start = windowStart(items.length, chosen, height);
        const rows = items.slice(start, start + height).map(cells);
        return (
          <>
            {rows.map((_, y) => (
              <Slot key={y} name={`${start + y}`} position="absolute" marginTop={y} width={width} height={1}>
                {start + y === chosen && <Row line={[span(' '.repeat(width), selected)]} />}
              </Slot>
            ))}
            <Table rows={rows.map((row, y) => (start + y === chosen ? row.map(highlight) : row))} {...table} />
          </>
        );
      }}
    </Remainder>
  );
}
