import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../terminal/frame.ts';
import { type Line, span } from '../text/line.ts';
import { safeLine } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { Frame } from './frame.tsx';
import { Remainder } from './slot.tsx';
import { Table } from './table.tsx';
import { Paragraph, Row } from './text.tsx';

interface SidebarProps extends Size {
  name: Line;
  posture: string;
  files: readonly string[];
  /** The latest calls, oldest first. */
  calls: readonly Line[];
  callCount: number;
}

export function Sidebar({ width, height, name, posture, files, calls, callCount }: SidebarProps): ReactNode {
  const theme = useTheme();
  const heading = (title: string, count: number): Line => [span(title, theme.heading), span(` ${count}`, theme.dim)];
  const paths = files.slice(0, height / 3).map((path) => [[span(safeLine(path))]]);
  return (
    <Frame height={height} rowGap={1} overflowY="hidden">
      <Box flexDirection="column" flexShrink={0}>
        <Row line={name} />
        {posture.length < (width * height) / 6 && <Paragraph line={[span(safeLine(posture), theme.dim)]} />}
      </Box>
      <Box flexDirection="column" flexShrink={0}>
        <Row line={heading('Files changed', files.length)} />
        <Table rows={paths} columns={[{ flexShrink: 1, cut: 'start' }]} />
      </Box>
      <Box flexDirection="column" flexGrow={1}>
        <Row line={heading('Tool calls', callCount)} />
        <Remainder>
          {(room) => <Table rows={calls.slice(Math.max(0, calls.length - room.height)).map((call) => [call])} />}
        </Remainder>
      </Box>
    </Frame>
  );
}
