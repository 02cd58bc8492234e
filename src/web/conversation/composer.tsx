import { type ReactNode, useRef, useState } from 'react';
import type { RaceLane } from '../../cohort/state/race-state.ts';
import { request, send } from '../api/client.ts';
import { useAction } from '../hooks/use-action.ts';
import { type Message, useDraft } from '../hooks/use-draft.ts';
import { useResource } from '../hooks/use-resource.ts';
import { goTo, linkTo } from '../hooks/use-screen-address.ts';
import { store, useStored } from '../hooks/use-stored.ts';
import { Alert } from '../ui/alert.tsx';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/form.tsx';
import { Prompt } from '../ui/prompt.tsx';
import { Options, ReachMenu } from './options.tsx';
import { PostureLine } from './posture-line.tsx';
import { runnableAgents, type Settings, settingsFor, settingsOfLane, turnFields } from './settings.ts';
import { WorkerRow } from './worker-row.tsx';

interface ComposerProps {
  /** Null before the first turn, when the folder can still be chosen. */
  conversation: string | null;
  lane?: RaceLane;
  workspace: string;
  onWorkspace?(folder: string | null): void;
  running?: boolean;
  /** The task of the latest turn, if that ended in an error. */
  failedTask?: string;
}

export function Composer({
  conversation,
  lane,
  workspace,
  onWorkspace,
  running,
  failedTask,
}: ComposerProps): ReactNode {
  const draft = useDraft(conversation ?? 'conversation');
  const [chosen, setChosen] = useStored<Partial<Settings>>(conversation ? `settings:${conversation}` : 'settings', {});
  const [showOptions, setShowOptions] = useState(false);
  const message = useRef<HTMLTextAreaElement>(null);
  const sending = useAction();
  const doctor = useResource('get /api/doctor', {}).data;
  const inUse = lane && settingsOfLane(lane);
  const settings = running
    ? { ...settingsFor(chosen, doctor), ...inUse }
    : settingsFor({ ...inUse, ...chosen }, doctor);
  const change = (changed: Partial<Settings>): void => setChosen({ ...chosen, ...changed });
  const name = { kind: 'conversation', id: conversation ?? '' } as const;

  const deliver = async ({ text, attachments }: Message): Promise<unknown> => {
    if (running) return send(name, { type: 'send', text, attachments });
    const id = conversation ?? crypto.randomUUID();
    const body = { ...turnFields(settings), message: text, attachments, session_id: id, workspace: workspace || null };
    // The turn goes on without this stream. The screen follows the journal.
    await (await request('post /api/code/turn', { query: {}, body })).body?.cancel();
    if (conversation) return;
    store(`settings:${id}`, settings);
    onWorkspace?.(null);
    draft.moveTo(id);
    goTo({ screen: 'code', id });
  };
  const stop = (): Promise<unknown> => {
    // The button is about to go, and would take the keyboard's focus with it.
    message.current?.focus();
    return send(name, { type: 'cancel' });
  };

  return (
    <Form className="composer" onSubmit={() => sending.run(() => draft.send(deliver))}>
      <Alert text={sending.error}>
        {sending.refusal?.code === 'folder_busy' && <BusyLinks folder={sending.refusal.folder} />}
      </Alert>
      <fieldset className="actions" disabled={running}>
        <WorkerRow
          agents={runnableAgents(doctor)}
          value={settings.provider}
          onChange={(provider) => change({ provider })}
        />
        <span className="spacer" />
        {failedTask && <Button onClick={() => sending.run(() => deliver({ text: failedTask }))}>Retry</Button>}
      </fieldset>
      <Prompt
        ref={message}
        label="Message"
        placeholder={running ? 'Steer the running turn' : 'Describe a change, or ask about the code'}
        draft={draft}
      >
        <fieldset className="actions" disabled={running}>
          {(onWorkspace || !settings.provider) && (
            <Button
              icon="sliders"
              look="quiet"
              label="Options"
              pressed={showOptions}
              onClick={() => setShowOptions(!showOptions)}
            />
          )}
          {!settings.provider && <ReachMenu settings={settings} onChange={change} />}
        </fieldset>
        <span className="spacer" />
        {running && (
          <Button icon="stop" onClick={() => sending.run(stop)}>
            Stop
          </Button>
        )}
        <Button icon="send" look="primary" label="Send" pending={sending.pending} disabled={!draft.text.trim()} />
      </Prompt>
      {showOptions && !running && (
        <Options
          settings={settings}
          onChange={change}
          defaultModel={doctor?.default_model}
          workspace={workspace}
          onWorkspace={onWorkspace}
        />
      )}
      <PostureLine settings={settings} workspace={workspace} />
    </Form>
  );
}

/** Leads to the conversation whose turn holds a folder. */
function BusyLinks({ folder }: { folder: string }): ReactNode {
  const rows = useResource('get /api/code/sessions', {}).data ?? [];
  return rows
    .filter(({ running, workspace }) => running && `${workspace}/`.startsWith(`${folder}/`))
    .map(({ id, title }) => (
      <a key={id} href={linkTo({ screen: 'code', id })}>
        Open “{title}”
      </a>
    ));
}
