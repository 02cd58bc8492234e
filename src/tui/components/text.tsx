import { Box, Text, Transform } from 'ink';
import type { ReactNode } from 'react';
import { type Line, paint, sliceLine, span, textOf } from '../text/line.ts';

/** A line on one row, with an ellipsis where it is cut. Ink gives empty text no height, hence the space. */
export function Row({ line, cut = 'end' }: { line: Line; cut?: 'start' | 'end' }): ReactNode {
  return (
    <Box height={1} flexShrink={0} flexDirection="column">
      <Text wrap={`truncate-${cut}`}>{paint(line) || ' '}</Text>
    </Box>
  );
}

/**
 * A wrapped line. Ink loses a 256-colour style at a wrap, so it gets plain text and each row is styled afterwards.
 * In `code`, a space that starts a row is kept.
 */
export function Paragraph({ line, code = false }: { line: Line; code?: boolean }): ReactNode {
  // Ink's wrapping normalizes the text too, which would move the offsets.
  const spans = line.map(({ text, style }) => span(text.normalize(), style));
  let end = 0;
  const restyle = (row: string, index: number): string => {
    const start = index === 0 ? 0 : end;
    end = start + row.length;
    return paint(sliceLine(spans, index > 0 && !code && row.startsWith(' ') ? start + 1 : start, end));
  };
  return <Transform transform={restyle}>{textOf(spans) || ' '}</Transform>;
}

/** A term in a column of its own, and the text that belongs to it. */
export function Labelled({ label, width, children }: { label: Line; width: number; children: ReactNode }): ReactNode {
  return (
    <Box>
      <Box width={width} flexShrink={0} flexDirection="column">
        <Row line={label} />
      </Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        {children}
      </Box>
    </Box>
  );
}
