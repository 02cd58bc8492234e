import type { Refusal } from './refusal.ts';

/** A fault that the user can mend. The message says what and where; each hint is a way out. No stack is shown. */
export class ChimeraError extends Error {
  readonly hints: readonly string[];
  /** Lets a view replace the hints with a way out of its own. */
  readonly refusal: Refusal | null;

  constructor(message: string, hints: readonly string[] = [], refusal: Refusal | null = null) {
    super(message);
    this.name = new.target.name;
    this.hints = hints;
    this.refusal = refusal;
  }
}

/** Bad flags, config or input, found before anything starts. */
export class UsageError extends ChimeraError {}

/** A landing, an undo or another action that was declined, with nothing changed. */
export class RefusedError extends ChimeraError {}

/** Any thrown value as text, with its hints indented below it. */
export function describeError(error: unknown): string {
  if (error instanceof ChimeraError) return [error.message, ...error.hints].join('\n  ');
  return error instanceof Error ? error.message : String(error);
}

export function refusalOf(error: unknown): Refusal | null {
  return error instanceof ChimeraError ? error.refusal : null;
}

/** Like `describeError`, with a view's own ways out of a refusal where it has any. */
export function describeRefusal(error: unknown, waysOut: (refusal: Refusal) => string[] | null): string {
  const ways = error instanceof ChimeraError && error.refusal && waysOut(error.refusal);
  return ways ? [error.message, ...ways].join('\n  ') : describeError(error);
}
