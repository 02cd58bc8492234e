import type { ReactNode } from 'react';
import { ConversationLog } from '../../server/code/turn-log.ts';
import { call } from '../api/client.ts';
import { useJournal } from '../api/use-journal.ts';
import { useAction } from '../hooks/use-action.ts';
import { refresh } from '../hooks/use-resource.ts';
import { goTo } from '../hooks/use-screen-address.ts';
import { store, stored } from '../hooks/use-stored.ts';
import { TitleBar } from '../shell/title-bar.tsx';
import { Doing } from '../transcript/doing.tsx';
import { QueueIt } from '../transcript/queue-it.tsx';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Composer } from './composer.tsx';
import { Exchange } from './exchange.tsx';

export function ConversationScreen({ id }: { id: string }): ReactNode {
  const { race, log, error } = useJournal({ kind: 'conversation', id }, ConversationLog);
  const managing = useAction();
  const lane = race?.lanes[0];
  const running = race !== null && race.phase !== 'idle';
  const workspace = race ? [race.source, race.subdir].filter(Boolean).join('/') : '';
  const check = log.open?.verified?.command;

  const fork = async (): Promise<void> => {
    const copy = await call('post /api/code/sessions/{id}/fork', { params: { id } });
    store(`settings:${copy.id}`, stored(`settings:${id}`));
    goTo({ screen: 'code', id: copy.id });
  };
  const remove = async (): Promise<void> => {
    if (!confirm('Delete this conversation? Your files stay as they are.')) return;
    await call('delete /api/code/sessions/{id}', { params: { id } });
    for (const key of ['draft', 'settings']) store(`${key}:${id}`, null);
    refresh('get /api/code/sessions');
    goTo({ screen: 'code' });
  };

  return (
    <>
      <TitleBar title={race?.title ?? 'Conversation'} folder={workspace}>
        <Button
          icon="fork"
          look="quiet"
          label="Fork this conversation"
          disabled={running}
          onClick={() => managing.run(fork)}
        />
        <Button
          icon="trash"
          look="quiet"
          label="Delete this conversation"
          disabled={running}
          onClick={() => managing.run(remove)}
        />
      </TitleBar>
      <Scroller key={log.exchanges.length} label="Transcript">
        <div className="exchanges">
          {lane &&
            log.exchanges.map((exchange, at) => (
              <Exchange
                key={exchange.turn}
                conversation={id}
                exchange={exchange}
                worker={lane.turns[at]?.label ?? ''}
                reverted={lane.turns[at]?.revised?.undone ?? false}
                openAt={exchange === log.open ? race.seq : null}
                locked={running || error !== null}
                isLive={error === null}
              />
            ))}
          {race && lane && log.open && <QueueIt race={race} lane={lane.id} blocks={log.open.blocks} />}
          {lane && running && !error && <Doing lane={lane.state} text={check ? `Checking with ${check}` : undefined} />}
          <Alert text={managing.error ?? error} />
        </div>
      </Scroller>
      {(race || !error) && (
        <Composer
          conversation={id}
          lane={lane}
          workspace={workspace}
          running={running}
          failedTask={!running && log.exchanges.at(-1)?.error ? log.exchanges.at(-1)?.you : undefined}
        />
      )}
    </>
  );
}
