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
  changes: readonly FileChange[];
  chosen: number;
}

export function FileList({ height, title, changes, chosen }: FileListProps): ReactNode {
  const theme = useTheme();
  const styles = { added: theme.good, deleted: theme.bad, modified: theme.warn, renamed: theme.accent };
  const cells = (change: FileChange): Line[] => [
    [span(change.status.charAt(0).toUpperCase(), styles[change.status])],
    [span(safeCode(change.path))],
    change.binary ? [span('bin', theme.dim)] : changeCounts(change, theme),
  ];
  return (
    <Frame height={height} rowGap={1}>
      <Row line={[span(title, theme.heading), span(` ${counted(changes.length, 'file')}`, theme.dim)]} />
      <List items={changes} chosen={chosen} cells={cells} columns={COLUMNS} gap={1} />
    </Frame>
  );
}
