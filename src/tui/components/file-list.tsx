import type { ReactNode } from 'react';
import { counted } from '../../verdict/ranking/phrases.ts';
import type { FileChange } from '../../workspace/store.ts';
import { type Line, span } from '../text/line.ts';
import { safeCode } from '../text/safe.ts';
import { changeCounts } from '../theme/styles.ts';
import { useTheme } from './context.ts';
import { Frame } from './frame.tsx';
import { List } from './table.tsx';
import { Row } from './text.tsx';

const COLUMNS = [{}, { flexGrow: 1, flexBasis: 0, cut: 'start' }, { alignItems: 'flex-end' }] as const;

interface FileListProps {
  height: number;
  title: string;
  changes: readonly (FileChange & { role?: string })[];
  ticked?: readonly string[];
  chosen: number;
}

export function FileList({ height, title, changes, ticked = [], chosen }: FileListProps): ReactNode {
  const theme = useTheme();
  const styles = { added: theme.good, deleted: theme.bad, modified: theme.warn, renamed: theme.accent };
  const size = (change: FileChange): Line => (change.binary ? [span('bin', theme.dim)] : changeCounts(change, theme));
  const cells = (change: FileListProps['changes'][number]): Line[] => [
    [
      span(ticked.includes(change.path) ? '[x] ' : '', theme.good),
      span(change.status.charAt(0).toUpperCase(), styles[change.status]),
    ],
    [span(safeCode(change.path))],
    change.role === 'scratch' ? [span('scratch', theme.warn)] : size(change),
  ];
  return (
    <Frame height={height} rowGap={1}>
      <Row line={[span(title, theme.heading), span(` ${counted(changes.length, 'file')}`, theme.dim)]} />
      <List items={changes} chosen={chosen} cells={cells} columns={COLUMNS} gap={1} />
    </Frame>
  );
}
