import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { Child } from '../../process/child.ts';
import { readPaced } from '../../process/paced-reader.ts';
import { parseObject } from '../agent/json-line.ts';
import { LineSplitter } from '../agent/line-splitter.ts';

export interface TransportListener {
  /** The parameters of a `session/update`. */
  update(params: unknown): void;
  /** A line that is not part of the protocol. */
  junk(line: string): void;
  /** The agent's output cannot be read any further. */
  broken(error: unknown): void;
  /** Ends a batch of the calls above. Nothing more is read until its promise resolves. */
  caughtUp(): Promise<void> | undefined;
}

/**
 * The SDK's stream of messages, over a child's stdin and stdout. It stands in for the SDK's own, which reads without
 * limit, swallows lines that are not JSON and logs stray replies over the screen. Only requests and replies go through
 * the SDK; updates, which come in floods, go straight to `listener`.
 */
export function transportOver(child: Child, listener: TransportListener): Stream {
  const awaited = new Set<unknown>();
  let incoming: ReadableStreamDefaultController<AnyMessage> | null = null;

  const route = (line: string): void => {
    const message = parseObject(line);
    if (message?.jsonrpc !== '2.0') listener.junk(line);
    else if (message.method === 'session/update') listener.update(message.params);
    else if ('method' in message ? 'id' in message : awaited.delete(message.id)) {
      incoming?.enqueue(message as AnyMessage);
    }
  };
  const lines = new LineSplitter({ line: route, skipped: listener.junk });

  readPaced(child.stdout, child.gone, (text) => {
    try {
      lines.push(text);
    } catch (error) {
      listener.broken(error);
    }
    return listener.caughtUp();
  });
  // An agent that has closed its stdout can never answer again.
  child.stdout.once('end', child.stop);
  void child.exited.then(() => {
    lines.endLine();
    incoming?.close();
  });

  return {
    readable: new ReadableStream({
      start(controller) {
        incoming = controller;
      },
      cancel() {
        incoming = null;
      },
    }),
    writable: new WritableStream({
      write(message) {
        if ('method' in message && 'id' in message) awaited.add(message.id);
        child.stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}
