import { execa, type Subprocess } from 'execa';
import type { Env } from '../../process/environment.ts';
import { suspend } from '../../process/suspend.ts';
import type { Input } from './input.ts';
import { Keyboard } from './keyboard.ts';
import { Screen } from './screen.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface TerminalListener {
  onInput(inputs: Input[]): void;
  /** The screen has to be painted anew. */
  onRepaintNeeded(): void;
  /** A signal asked Chimera to stop, or the terminal is gone. */
  onInterrupt(cause: 'signal' | 'gone'): void;
}

/** Puts the user's terminal in raw mode, and restores it however the process ends. */
export class Terminal {
  readonly screen: Screen;
  /** False before `take`, and while another program has the terminal. */
  held = false;
  readonly #keyboard: Keyboard;
  readonly #listener: TerminalListener;
  #child: Pick<Subprocess, 'kill'> | null = null;

  constructor(mouse: boolean, listener: TerminalListener) {
    this.screen = new Screen(process.stdout, mouse);
    this.#keyboard = new Keyboard(process.stdin, (inputs) => listener.onInput(inputs));
    this.#listener = listener;
    // The monitor runs before Node prints the error, which the alternate screen would swallow.
    process.on('exit', () => this.release()).on('uncaughtExceptionMonitor', () => this.release());
    process.stdout.on('resize', () => this.#repaint());
    for (const stream of [process.stdin, process.stdout]) stream.on('error', () => listener.onInterrupt('gone'));
    process.stdin.on('end', () => listener.onInterrupt('gone'));
    for (const signal of SIGNALS) process.on(signal, () => this.#onSignal(signal));
    process.on('SIGTSTP', this.suspend).on('SIGCONT', () => this.#repaint());
  }

  take(): void {
    this.held = true;
    this.#keyboard.open();
    this.#repaint();
  }

  release(): void {
    this.#child?.kill('SIGHUP');
    this.#child = null;
    if (!this.held) return;
    this.held = false;
    this.screen.close();
    this.#keyboard.close();
  }

  /** Does what Ctrl+Z does outside raw mode, and takes the terminal again once the shell brings Chimera back. */
  readonly suspend = (): void => {
    const wasHeld = this.held;
    if (wasHeld) this.release();
    void suspend(0, () => wasHeld && this.take());
  };

  /** Gives the terminal to another program until it exits. The race goes on meanwhile. */
  async lend([file = '', ...args]: readonly string[], options: { cwd: string; env: Env }): Promise<number | null> {
    this.release();
    try {
      const child = execa(file, args, {
        ...options,
        extendEnv: false,
        stdio: 'inherit',
        cleanup: false,
        reject: false,
      });
      this.#child = child;
      const { exitCode = null, cause } = await child;
      if (child.pid === undefined) throw cause;
      return exitCode;
    } finally {
      const stillWanted = this.#child !== null;
      this.#child = null;
      if (stillWanted) this.take();
    }
  }

  #repaint(): void {
    if (!this.held) return;
    this.screen.invalidate();
    this.#listener.onRepaintNeeded();
  }

  #onSignal(signal: (typeof SIGNALS)[number]): void {
    // The terminal sends these to the whole process group, but they were typed at the child.
    if (this.#child && (signal === 'SIGINT' || signal === 'SIGQUIT')) return;
    this.#listener.onInterrupt(signal === 'SIGHUP' ? 'gone' : 'signal');
  }
}
