import { useCallback, useMemo, useSyncExternalStore } from 'react';

export function stored<Value>(key: string): Value | null {
  return JSON.parse(localStorage.getItem(key) ?? 'null');
}

/** Sets what `useStored(key)` gives, on every part of the page. Null forgets it. */
export function store(key: string, value: unknown): void {
  if (value === null) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify(value));
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

function subscribe(onChange: () => void): () => void {
  addEventListener('storage', onChange);
  return () => removeEventListener('storage', onChange);
}

/** State that outlives a reload, and the tab too. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value | null) => void] {
  const text = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const value: Value | null = useMemo(() => JSON.parse(text ?? 'null'), [text]);
  return [value ?? initial, useCallback((next) => store(key, next), [key])];
}
