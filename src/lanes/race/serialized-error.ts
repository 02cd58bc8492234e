import { ChimeraError, RefusedError, UsageError } from '../../events/errors.ts';
import type { Refusal } from '../../events/refusal.ts';

const ERRORS = { ChimeraError, RefusedError, UsageError };

/** An error on its way from one process to another. */
export interface SerializedError {
  kind: keyof typeof ERRORS;
  message: string;
  hints: readonly string[];
  refusal: Refusal | null;
}

export function serializeError(error: unknown): SerializedError {
  const { message, hints, refusal } = error instanceof ChimeraError ? error : new ChimeraError(String(error));
  const kind =
    error instanceof UsageError ? 'UsageError' : error instanceof RefusedError ? 'RefusedError' : 'ChimeraError';
  return { kind, message, hints, refusal };
}

export function deserializeError({ kind, message, hints, refusal }: SerializedError): ChimeraError {
  return new ERRORS[kind](message, hints, refusal);
}
