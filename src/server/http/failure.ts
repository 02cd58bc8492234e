import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { describeError, RefusedError, refusalOf, UsageError } from '../../events/errors.ts';
import { plainText } from '../../events/plain-text.ts';

export function fail(status: ContentfulStatusCode, detail: string): never {
  throw new HTTPException(status, { message: detail });
}

/** Every error leaves as `{detail}`, and a refusal with its code and data too. */
export function failureResponse(error: Error, context: Context): Response {
  const status = statusOf(error);
  if (status === 500) console.error(plainText(error.stack ?? error.message));
  return context.json({ detail: describeError(error), refusal: refusalOf(error) ?? undefined }, status);
}

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof UsageError) return 400;
  return error instanceof RefusedError ? 409 : 500;
}
