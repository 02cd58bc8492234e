import { type ReactNode, useRef } from 'react';
import { useToken } from '../api/token.ts';
import { ConversationScreen } from '../conversation/conversation-screen.tsx';
import { NewConversation } from '../conversation/new-conversation.tsx';
import { type ScreenAddress, useScreenAddress } from '../hooks/use-screen-address.ts';
import { NewRace } from '../race/new-race.tsx';
import { RaceScreen } from '../race/race-screen.tsx';
import { Button } from '../ui/button.tsx';
import { Sidebar } from './sidebar.tsx';
import { SignIn } from './sign-in.tsx';

export function App(): ReactNode {
  const token = useToken();
  const place = useScreenAddress();
  const main = useRef<HTMLElement>(null);
  if (!token) return <SignIn wasRefused={token === ''} />;
  return (
    <div className="app" key={token}>
      <div className="skip">
        <Button onClick={() => main.current?.focus()}>Skip the sidebar</Button>
      </div>
      <Sidebar place={place} />
      <main ref={main} tabIndex={-1}>
        <Screen key={place.id} {...place} />
      </main>
    </div>
  );
}

function Screen({ screen, id }: ScreenAddress): ReactNode {
  if (screen === 'race') return id ? <RaceScreen id={id} /> : <NewRace />;
  return id ? <ConversationScreen id={id} /> : <NewConversation />;
}
