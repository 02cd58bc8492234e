import { store, stored, useStored } from '../hooks/use-stored.ts';

// Not a cookie: a cookie would go to every other server on localhost, whatever its port.
const KEY = 'token';

export function currentToken(): string | null {
  return stored(KEY);
}

export function useToken(): string | null {
  return useStored<string | null>(KEY, null)[0];
}

/** `text` is the token itself, or the address that holds it. */
export function tokenIn(text: string): string {
  return text.trim().replace(/^.*#token=/, '');
}

export function signIn(text: string): void {
  store(KEY, tokenIn(text));
}

/** An empty token says that the server refused the last one. */
export function signOut(): void {
  store(KEY, '');
}

export function takeTokenFromAddress(): void {
  if (!location.hash.startsWith('#token=')) return;
  const { hash } = location;
  history.replaceState(null, '', '/');
  signIn(hash);
}
