import type { ReactNode } from 'react';
import type { RaceEvent } from '../../cohort/state/race-event.ts';
import { lanesAndExaminer, type RaceLane, type RaceState } from '../../cohort/state/race-state.ts';
import { addToBlocks, type Block, type BlockList, newBlockList } from '../../events/block-list.ts';
import { isBusy } from '../../events/lane-state.ts';
import { counted } from '../../verdict/ranking/phrases.ts';
import { send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { Doing } from '../transcript/doing.tsx';
import { QueueIt } from '../transcript/queue-it.tsx';
import { Transcript } from '../transcript/transcript.tsx';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { LaneName } from './lane-name.tsx';

/** Each lane's transcript, and the notices, which the race's state does not keep. */
export class LaneLogs {
  readonly lanes: Record<string, BlockList> = {};
  readonly notices: string[] = [];

  add(event: RaceEvent): void {
    if (event.type === 'notice') this.notices.push(event.data);
    if (event.lane === null) return;
    const list = this.lanes[event.lane] ?? newBlockList();
    this.lanes[event.lane] = list;
    addToBlocks(list, event);
  }
}

/** The examiner works alone, and has no part in the lanes' turns. */
function shownLanes(race: RaceState): RaceLane[] {
  if (race.phase === 'examining' && race.examiner) return [race.examiner];
  return race.phase === 'idle' ? lanesAndExaminer(race) : race.lanes;
}

export function LanePanes({ race, logs, isLive }: { race: RaceState; logs: LaneLogs; isLive: boolean }): ReactNode {
  return (
    <div className={race.phase === 'idle' ? 'panes' : 'panes running'}>
      {shownLanes(race).map((lane) => (
        <Pane
          key={lane.id}
          race={race}
          lane={lane}
          blocks={logs.lanes[lane.id]?.blocks ?? []}
          busy={isLive && isBusy(lane.state)}
        />
      ))}
    </div>
  );
}

function Pane({
  race,
  lane,
  blocks,
  busy,
}: {
  race: RaceState;
  lane: RaceLane;
  blocks: Block[];
  busy: boolean;
}): ReactNode {
  const { id, state, posture } = lane;
  const { run, error } = useAction();
  const clear = async (): Promise<void> => {
    if (confirm(`Make lane ${id} forget its conversation? Its files stay.`))
      await send(race, { type: 'clear', lane: id });
  };
  return (
    <div className="card pane">
      <header>
        <h2 className="spacer" title={posture}>
          <LaneName lane={lane} />
        </h2>
        {state.files.length > 0 && (
          <span className="badge muted" title={state.files.join('\n')}>
            {counted(state.files.length, 'file')}
          </span>
        )}
        {lane !== race.examiner &&
          (busy ? (
            <Button
              key="stop"
              icon="stop"
              look="quiet"
              label={`Stop lane ${id}`}
              onClick={() => run(() => send(race, { type: 'cancel', lanes: [id] }))}
            />
          ) : (
            <Button
              icon="trash"
              look="quiet"
              label={`Clear the conversation of lane ${id}`}
              onClick={() => run(clear)}
            />
          ))}
        <Alert text={error} />
      </header>
      <Scroller label={`Lane ${id}`}>
        <Transcript blocks={blocks} live={busy} />
        <QueueIt race={race} lane={id} blocks={blocks} />
        {busy && <Doing lane={state} />}
      </Scroller>
    </div>
  );
}
