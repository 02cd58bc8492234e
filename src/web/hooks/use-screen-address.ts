import { useSyncExternalStore } from 'react';

/** Which screen is open, and on what. With no id, it is the screen that starts a new one. */
export interface ScreenAddress {
  screen: 'code' | 'race';
  id?: string;
}

export function linkTo({ screen, id }: ScreenAddress): string {
  return id ? `#/${screen}/${id}` : `#/${screen}`;
}

export function goTo(place: ScreenAddress): void {
  location.hash = linkTo(place);
  // The browser's own event comes later, and a key pressed before it would go to the screen that is leaving.
  dispatchEvent(new Event('hashchange'));
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export function useScreenAddress(): ScreenAddress {
  const [, screen, id] = useSyncExternalStore(subscribe, () => location.hash).match(/^#\/(\w+)(?:\/([\w-]+))?$/) ?? [];
  return { screen: screen === 'race' ? 'race' : 'code', id };
}
