import type { ReactNode } from 'react';
import { oneLine } from '../../events/plain-text.ts';
import { Icon } from '../ui/icon.tsx';
import { folderName } from '../ui/wording.ts';

interface TitleBarProps {
  title: string;
  folder?: string | null;
  /** Leads the tab's title. */
  status?: string;
  children?: ReactNode;
}

export function TitleBar({ title, folder, status, children }: TitleBarProps): ReactNode {
  return (
    <header className="title-bar">
      <title>{[status, oneLine(title, 60), 'Chimera'].filter(Boolean).join(' · ')}</title>
      <button type="button" className="button quiet menu" popoverTarget="sidebar" aria-label="Conversations and races">
        <Icon name="menu" />
      </button>
      <h1>{oneLine(title, 200)}</h1>
      {folder && (
        <span className="badge muted" title={folder}>
          <Icon name="folder" />
          {folderName(folder)}
        </span>
      )}
      <span className="spacer" />
      {children}
    </header>
  );
}
