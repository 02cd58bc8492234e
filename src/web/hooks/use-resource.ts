import { useEffect, useState } from 'react';
import { describeError } from '../../events/errors.ts';
import { call, type Given, type Reply, type RouteKey } from '../api/client.ts';

const changes = new EventTarget();

/** Makes every `useResource` of this route read again. */
export function refresh(key: RouteKey): void {
  changes.dispatchEvent(new Event(key));
}

/** Refreshes a route every so often while the page can be seen, and when the user comes back to it. */
export function usePolling(key: RouteKey, everyMs: number): void {
  useEffect(() => {
    const poll = (): void => void (document.hidden || refresh(key));
    const timer = setInterval(poll, everyMs);
    addEventListener('focus', poll);
    return () => {
      clearInterval(timer);
      removeEventListener('focus', poll);
    };
  }, [key, everyMs]);
}

export interface Resource<Data> {
  data: Data | null;
  error: string | null;
}

const LOADING = { data: null, error: null };

/** What a route answers; null asks nothing. While the same request is made again, and if that fails, the last answer stays. */
export function useResource<Key extends RouteKey>(key: Key, given: Given<Key> | null): Resource<Reply<Key>> {
  const [state, setState] = useState<Resource<Reply<Key>> & { asked?: string }>(LOADING);
  const asked = JSON.stringify(given);

  useEffect(() => {
    if (asked === 'null') return;
    let latest = 0;
    const load = async (): Promise<void> => {
      const mine = ++latest;
      try {
        const data = await call(key, JSON.parse(asked));
        if (mine === latest) setState({ asked, data, error: null });
      } catch (error) {
        if (mine !== latest) return;
        setState((last) => ({ asked, data: last.asked === asked ? last.data : null, error: describeError(error) }));
      }
    };
    void load();
    changes.addEventListener(key, load);
    return () => {
      latest++;
      changes.removeEventListener(key, load);
    };
  }, [key, asked]);

  return state.asked === asked ? state : LOADING;
}
