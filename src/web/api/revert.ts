import { call } from './client.ts';

/** Takes back a turn or a landing. If some of it stays, the error says what and why. */
export function revert(token: string): Promise<void> {
  return takeBack('revert', token, 'This was taken back already, or is too old to be.');
}

/** Restores what a revert replaced. */
export function redo(token: string): Promise<void> {
  return takeBack('redo', token, 'This was restored already, or is too old to be.');
}

async function takeBack(action: string, token: string, unknown: string): Promise<void> {
  const path = `code/${action}/${encodeURIComponent(token)}`;
  const { ok, notes } = await call<{ ok: boolean; notes?: string[] }>('POST', path);
  if (notes || !ok) throw new Error(notes?.join('\n') ?? unknown);
}
