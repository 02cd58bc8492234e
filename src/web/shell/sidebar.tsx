import { type ReactNode, useState } from 'react';
import { oneLine } from '../../events/plain-text.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { usePolling, useResource } from '../hooks/use-resource.ts';
import { linkTo, type ScreenAddress } from '../hooks/use-screen-address.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { ago, distinctFolderNames } from '../ui/wording.ts';
import { ThemeButton } from './theme-button.tsx';

const ROWS_AT_A_TIME = 20;

interface Row {
  id: string;
  title: string;
  folder: string;
  size: string;
  time: number;
  running: boolean;
  waiting?: boolean;
}

function useRows(): Record<ScreenAddress['screen'], Row[]> {
  const sessions = useResource('get /api/code/sessions', {});
  const races = useResource('get /api/races', {});
  const code = (sessions.data ?? []).map(({ id, title, workspace, turns, updated_at, running }) => ({
    ...{ id, title, folder: workspace, size: counted(turns, 'turn'), time: updated_at * 1000 },
    running: running && !sessions.error,
  }));
  const race = (races.data ?? []).map(({ id, title, source, lanes, created_at, running, state }) => ({
    ...{ id, title: title ?? id, folder: source, size: counted(lanes.length, 'lane'), time: Date.parse(created_at) },
    running: running && !races.error,
    waiting: state === 'waiting',
  }));
  usePolling('get /api/code/sessions', code.some(({ running }) => running) ? 3000 : 10_000);
  usePolling('get /api/races', race.some(({ running }) => running) ? 3000 : 10_000);
  return { code, race };
}

export function Sidebar({ place }: { place: ScreenAddress }): ReactNode {
  const rows = useRows();
  const [search, setSearch] = useState('');
  const [limits, setLimits] = useState({ code: ROWS_AT_A_TIME, race: ROWS_AT_A_TIME });
  const all = [...rows.code, ...rows.race];
  const folderNames = distinctFolderNames(all.map(({ folder }) => folder));
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ id, title, folder }: Row): boolean =>
    words.every((word) => `${title} ${folder} ${id}`.toLowerCase().includes(word));
  // A fork, or a task that was tried twice.
  const hasTwin = (row: Row): boolean =>
    all.some((other) => other !== row && other.title === row.title && other.folder === row.folder);

  const link = (to: ScreenAddress, content: ReactNode): ReactNode => (
    <a
      key={to.id}
      href={linkTo(to)}
      aria-current={linkTo(to) === linkTo(place) ? 'page' : undefined}
      onClick={({ currentTarget }) => currentTarget.closest<HTMLElement>(':popover-open')?.hidePopover()}
    >
      {content}
    </a>
  );
  const list = (screen: ScreenAddress['screen'], heading: string): ReactNode => {
    const found = rows[screen].filter(matches);
    const left = found.length - limits[screen];
    return (
      <>
        {found.length > 0 && <h2>{heading}</h2>}
        {found
          .slice(0, limits[screen])
          .map((row) =>
            link(
              { screen, id: row.id },
              <RowView row={row} folderName={folderNames.get(row.folder)} showId={hasTwin(row)} />,
            ),
          )}
        {left > 0 && (
          <Button look="quiet" onClick={() => setLimits({ ...limits, [screen]: limits[screen] * 3 })}>
            Show more ({left} left)
          </Button>
        )}
      </>
    );
  };
  return (
    <nav id="sidebar" className="sidebar" popover="auto" aria-label="Conversations and races">
      <header>
        <img src="/icon.svg" alt="" width={22} height={22} />
        <b className="spacer">Chimera</b>
        <ThemeButton />
      </header>
      {link(
        { screen: 'code' },
        <>
          <Icon name="plus" /> New conversation
        </>,
      )}
      {link(
        { screen: 'race' },
        <>
          <Icon name="race" /> New race
        </>,
      )}
      {all.length > 0 && (
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <div className="sidebar-lists">
        {list('code', 'Conversations')}
        {list('race', 'Races')}
        {search && !all.some(matches) && <h2>Nothing matches</h2>}
      </div>
    </nav>
  );
}

function RowView({ row, folderName, showId }: { row: Row; folderName?: string; showId: boolean }): ReactNode {
  return (
    <>
      <div>
        <span>{oneLine(row.title, 80)}</span>
        <small title={row.folder}>{[folderName, row.size, ago(row.time)].join(' · ')}</small>
      </div>
      {showId && <small className="row-id">{row.id.slice(-4)}</small>}
      {row.waiting && <b className="badge warn">waiting</b>}
      {row.running && <Icon name="spinner" label="running" />}
    </>
  );
}
