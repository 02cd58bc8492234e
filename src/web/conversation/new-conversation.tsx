import type { ReactNode } from 'react';
import { useResource } from '../hooks/use-resource.ts';
import { useStored } from '../hooks/use-stored.ts';
import { TitleBar } from '../shell/title-bar.tsx';
import { Welcome } from '../shell/welcome.tsx';
import { Alert } from '../ui/alert.tsx';
import { folderName } from '../ui/wording.ts';
import { Composer } from './composer.tsx';

export function NewConversation(): ReactNode {
  const { data: setup, error } = useResource('get /api/code/setup', {});
  const [typed, setTyped] = useStored<string | null>('draft:conversation:folder', null);
  const workspace = typed ?? setup?.workspace;
  return (
    <>
      <TitleBar title="New conversation" />
      <div className="start">
        <Alert text={error} />
        {workspace !== undefined && (
          <>
            <Welcome title={`What should change in ${folderName(workspace || (setup?.workspace ?? ''))}?`}>
              The worker edits your files in place. Chimera takes a copy first, runs your tests after, and can take the
              whole turn back.
            </Welcome>
            <Composer conversation={null} workspace={workspace} onWorkspace={setTyped} />
          </>
        )}
      </div>
    </>
  );
}
