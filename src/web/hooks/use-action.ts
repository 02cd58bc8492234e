import { useState } from 'react';
import { describeError } from '../../events/errors.ts';
import type { Refusal } from '../../events/refusal.ts';
import { Declined } from '../api/client.ts';

export interface Failure {
  error: string | null;
  refusal: Refusal | null;
}

export interface Action extends Failure {
  run(work: () => Promise<unknown>): void;
  pending: boolean;
  dismiss(): void;
}

export const NO_FAILURE: Failure = { error: null, refusal: null };

export function failureOf(thrown: unknown): Failure {
  return { error: describeError(thrown), refusal: thrown instanceof Declined ? thrown.refusal : null };
}

/** What a button starts: one at a time, with its failure kept to show. */
export function useAction(): Action {
  const [pending, setPending] = useState(false);
  const [failure, setFailure] = useState(NO_FAILURE);
  return {
    pending,
    ...failure,
    dismiss: () => setFailure(NO_FAILURE),
    run(work) {
      if (pending) return;
      setPending(true);
      setFailure(NO_FAILURE);
      work()
        .catch((thrown) => setFailure(failureOf(thrown)))
        .finally(() => setPending(false));
    },
  };
}
