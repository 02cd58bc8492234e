/** One server-sent event. */
export interface Frame {
  event: string;
  data: unknown;
  id?: number;
}

/** A comment, which clients pass over. It keeps a proxy or tunnel from closing a quiet stream. */
const KEEP_ALIVE = ':\n\n';
const QUIET_MS = 10_000;

export type FrameSource = (signal: AbortSignal) => AsyncIterable<Frame[]>;

/**
 * A response of server-sent events. The next batch is read only when the socket has taken the last. The source's
 * signal aborts when the client leaves, or with `closing`.
 */
export function eventStream(closing: AbortSignal, source: FrameSource): Response {
  const stop = new AbortController();
  const texts = encode(source, stop, closing);
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await texts.next();
        if (stop.signal.reason === 'left') return;
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
      cancel() {
        stop.abort('left');
        void texts.return(undefined);
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, {
    headers: { 'Content-Type': 'text/event-stream; charset=utf-8', 'Transfer-Encoding': 'chunked' },
  });
}

/** Numbers events from 1, and gives the frames of those after the one numbered `after`. */
export async function* numberedFrames<Event>(
  batches: AsyncIterable<Event[]>,
  toFrame: (event: Event) => Frame | null,
  after = 0,
): AsyncGenerator<Frame[]> {
  let id = 0;
  for await (const events of batches) {
    yield events.flatMap((event) => {
      const frame = ++id > after && toFrame(event);
      return frame ? { ...frame, id } : [];
    });
  }
}

async function* encode(source: FrameSource, stop: AbortController, closing: AbortSignal): AsyncGenerator<string> {
  const onClosing = (): void => stop.abort();
  let sentAt = 0;
  closing.addEventListener('abort', onClosing);
  try {
    for await (const frames of source(stop.signal)) {
      if (frames.length === 0 && Date.now() - sentAt < QUIET_MS) continue;
      sentAt = Date.now();
      yield frames.map(frameText).join('') || KEEP_ALIVE;
    }
  } finally {
    closing.removeEventListener('abort', onClosing);
  }
}

/** JSON has no raw line break, so the data always fits one line and cannot forge a field. */
function frameText({ event, data, id }: Frame): string {
  return `event: ${event}\ndata: ${JSON.stringify(data)}\n${id === undefined ? '' : `id: ${id}\n`}\n`;
}
