import { setTimeout as sleep } from 'node:timers/promises';
import { type IPty, spawn } from '@lydell/node-pty';

const LIMIT_MS = 120_000;
const KEY_GAP_MS = 47;
/** One frame can arrive in several reads, and must not count twice. */
const SAME_FRAME_MS = 10;
const FIRST_IDEOGRAPH = 0x4e00;

/** A program on a 200×50 pty whose output is only searched. An emulator would take the core that it is timed on. */
export class Watched {
  readonly pty: IPty;
  readonly exited: Promise<void>;
  /** When each lane's newest chunk was seen to advance. */
  readonly updates = new Map<string, { newest: number; at: number[] }>();
  clears = 0;
  #waiting: { text: string; resolve(): void }[] = [];
  #tail = '';

  constructor([file = '', ...args]: string[], cwd: string, env: Record<string, string>) {
    this.pty = spawn(file, args, { name: 'xterm-256color', cols: 200, rows: 50, cwd, env });
    this.exited = new Promise((resolve) => this.pty.onExit(() => resolve()));
    this.pty.onData((data) => this.#read(data));
  }

  /** Resolves when `text` is next written. */
  writes(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ text, resolve });
      const fail = (): void => reject(new Error(`"${text}" was never written; the last output: ${this.#tail}`));
      setTimeout(fail, LIMIT_MS).unref();
      void this.exited.then(fail);
    });
  }

  async showsLanes(count: number): Promise<void> {
    const start = performance.now();
    let ended = false;
    void this.exited.then(() => {
      ended = true;
    });
    while (this.updates.size < count) {
      if (ended || performance.now() - start > LIMIT_MS) throw new Error(`its lanes never showed: ${this.#tail}`);
      await sleep(50);
    }
  }

  /** Types a different character each time, and gives the milliseconds until each was echoed. */
  async typeWhile(goOn: (typed: number) => boolean): Promise<number[]> {
    const delays: number[] = [];
    const until = performance.now() + LIMIT_MS;
    while (goOn(delays.length)) {
      if (performance.now() > until) throw new Error(`the typing never came to an end: ${this.#tail}`);
      const key = String.fromCharCode(FIRST_IDEOGRAPH + delays.length);
      const [echoed, start] = [this.writes(key), performance.now()];
      // Ctrl+U now and then keeps the message to one row.
      this.pty.write(delays.length % 60 === 0 ? `\x15${key}` : key);
      await echoed;
      delays.push(performance.now() - start);
      await sleep(KEY_GAP_MS);
    }
    return delays;
  }

  async close(): Promise<void> {
    this.pty.kill('SIGHUP');
    await this.exited;
  }

  #read(data: string): void {
    const text = this.#tail + data;
    this.#tail = text.slice(-200);
    for (const { resolve } of this.#waiting.filter((one) => text.includes(one.text))) resolve();
    this.#waiting = this.#waiting.filter((one) => !text.includes(one.text));
    this.clears += data.split('\x1b[2J').length - 1;
    const newest = new Map<string, number>();
    for (const [, lane = '', count] of data.matchAll(/#([A-Z])(\d+)/g)) {
      newest.set(lane, Math.max(Number(count), newest.get(lane) ?? 0));
    }
    for (const [lane, count] of newest) {
      const seen = this.updates.get(lane) ?? { newest: -1, at: [] };
      const isNewFrame = performance.now() - (seen.at.at(-1) ?? 0) > SAME_FRAME_MS;
      if (count > seen.newest && isNewFrame) seen.at.push(performance.now());
      this.updates.set(lane, { newest: Math.max(count, seen.newest), at: seen.at });
    }
  }
}
