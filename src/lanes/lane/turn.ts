import type { Driver, TurnExtras, WriteLog } from '../../events/driver.ts';
import { receiptFor } from '../../events/end-of-turn.ts';
import { describeError } from '../../events/errors.ts';
import type { LaneEvent, LaneEventBody } from '../../events/lane-event.ts';
import { NOTHING_REPORTED, resultWithoutWorker, stamp, type TurnResult } from '../../events/loop-event.ts';
import type { Receipt } from '../../events/receipt.ts';
import { CallLog } from './call-log.ts';
import { withinLimit } from './output-limit.ts';

const EMPTY_TURN =
  'the provider ended the turn with no text, no call and no change\n  a usage limit can cause this: check your account, then retry';

/** The folder that a turn works in: a lane's own, or the user's. */
export interface TurnFolder {
  /** Takes the opening snapshot. If it throws, the turn does not start. */
  before(task: string): Promise<void>;
  /** Where the worker reports its writes, in a folder that the user may be editing too. */
  writes?(): WriteLog | undefined;
  /** Takes the closing snapshot. */
  after(): Promise<{ changed: string[]; ignored?: string[]; revertToken: string | null }>;
}

export interface Turn {
  driver: Driver;
  folder: TurnFolder;
  /** The user's words. */
  task: string;
  attachments?: string[];
  extras?: TurnExtras;
  /** What the worker is sent, if that is more than the task. */
  prompt?: string;
  /** Counts the conversation's turns from 1. */
  turn: number;
  /** Gets every event before the worker goes on, so it may stop the turn in time. */
  record(event: LaneEvent): void;
  /** Cancels the turn. A reason that is a string becomes the turn's reason. */
  signal?: AbortSignal;
}

export function stopReason(signal?: AbortSignal): string {
  return typeof signal?.reason === 'string' ? signal.reason : 'cancelled';
}

/** The governed turn, the same for every worker and folder: snapshot, work, snapshot, receipt. */
export async function runTurn(turn: Turn): Promise<Receipt> {
  const { driver, folder, task, attachments, signal } = turn;
  const record = (body: LaneEventBody): void => turn.record(stamp(body, turn.turn));
  const calls = new CallLog();

  await folder.before(task);
  record({ type: 'turn_start', data: { task, ...(attachments && { attachments }) } });
  const { isEmpty, ...worked } = signal?.aborted
    ? resultWithoutWorker(stopReason(signal), null)
    : await work(turn, (body) => {
        calls.add(body);
        record(body);
      });
  const early = isEmpty ? await folder.after() : null;
  const didNothing = early?.changed.length === 0 && !early.ignored?.length;
  const result = didNothing ? { ...worked, reason: 'error', error: EMPTY_TURN, providerFailed: true } : worked;
  if (didNothing) record({ type: 'error', data: EMPTY_TURN });
  record({ type: 'result', data: result });

  const { changed, ignored, revertToken } = early ?? (await folder.after());
  const receipt = receiptFor(result, {
    model: driver.session?.model ?? null,
    ...calls.fields(result.facts?.denied_calls),
    files_changed: changed,
    ...(ignored?.length ? { ignored_files_changed: ignored } : {}),
    revert_token: revertToken,
  });
  record({ type: 'turn_end', data: receipt });
  return receipt;
}

/** Passes the worker's events on, and holds even a caller's own driver to exactly one result. */
async function work(
  { driver, folder, task, prompt = task, extras, signal }: Turn,
  record: (body: LaneEventBody) => void,
): Promise<TurnResult> {
  const startedAt = Date.now();
  const cancel = (): void => driver.cancel();
  const known = { progress: driver.progress, session: driver.session };
  let used = NOTHING_REPORTED;
  let result: TurnResult | undefined;
  let failure = 'the worker ended without a result';

  signal?.addEventListener('abort', cancel);
  try {
    for await (const event of withinLimit(driver.send(prompt, folder.writes?.(), extras), cancel)) {
      const { progress, session } = driver;
      if (session && session !== known.session) record({ type: 'session', data: session });
      if (progress && progress !== known.progress) {
        used = progress;
        record({ type: 'progress', data: progress });
      }
      known.progress = progress;
      known.session = session;
      if (event.type === 'result') result ??= event.data;
      else record({ type: event.type, data: event.data } as LaneEventBody);
    }
  } catch (error) {
    failure = describeError(error);
    cancel();
  }
  signal?.removeEventListener('abort', cancel);

  const stopped = signal?.aborted ?? false;
  result ??= resultWithoutWorker(
    stopped ? 'cancelled' : 'error',
    stopped ? null : failure,
    used,
    Date.now() - startedAt,
  );
  return result.reason === 'cancelled' ? { ...result, reason: stopReason(signal) } : result;
}
