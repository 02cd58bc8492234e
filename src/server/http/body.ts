import { MAX_ATTACHED_MIB } from '../../events/attachment.ts';
import { fail } from './failure.ts';

const MIB = 1024 * 1024;
const MAX_MIB = 2;
/** Attachments come on top of that, as base64. */
const MAX_BYTES_IN_ALL = (MAX_MIB + (MAX_ATTACHED_MIB * 4) / 3) * MIB;
const TOO_LARGE = `the body is larger than ${MAX_MIB} MiB`;

/** No body is the same as `{}`. The content type is not asked for: `curl -d` gives the wrong one. */
export async function jsonBody(request: Request): Promise<unknown> {
  const text = await limitedText(request);
  const excess = Buffer.byteLength(text) - MAX_MIB * MIB;
  let body: { attachments?: unknown } | null;
  try {
    body = text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    return excess > 0 ? fail(413, TOO_LARGE) : fail(400, `the body is not JSON: ${(error as SyntaxError).message}`);
  }
  if (excess > 0 && excess > JSON.stringify(body?.attachments ?? '').length) fail(413, TOO_LARGE);
  return body;
}

/** Hono's own limit rebuilds a request that states no length, which fails unless the adapter replaces the globals. */
async function limitedText({ body }: Request): Promise<string> {
  const kept: Uint8Array[] = [];
  let bytes = 0;
  // The excess is read and dropped. A client that is cut off while it sends sees a broken socket, not the reason.
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes <= MAX_BYTES_IN_ALL) kept.push(chunk);
  }
  if (bytes > MAX_BYTES_IN_ALL) fail(413, `${TOO_LARGE}, with ${MAX_ATTACHED_MIB} MiB more allowed for attachments`);
  return Buffer.concat(kept).toString();
}
