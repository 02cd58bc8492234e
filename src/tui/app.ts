import { describeRefusal } from '../events/errors.ts';
import type { Config } from '../profiles/config/config.ts';
import type { Renderers } from './components/render.tsx';
import { FrameClock } from './frame-clock.ts';
import { KeyMap } from './keys/key-map.ts';
import { Messages, type Tone } from './messages.ts';
import { OpenRaces, type QuitMode } from './open-races.ts';
import { deliverMouse, type Frame } from './terminal/frame.ts';
import type { Input } from './terminal/input.ts';
import { ASK_BACKGROUND } from './terminal/modes.ts';
import { Terminal, type TerminalListener } from './terminal/terminal.ts';
import { whenHighlighterLoads } from './text/highlight.ts';
import { Appearance } from './theme/appearance.ts';
import type { Theme } from './theme/theme.ts';
import type { View } from './view.ts';
import { waysOut } from './ways-out.ts';

const INTERRUPTED = 130;

/** What all views share: the terminal, the keys, the theme and the messages. It shows the view on top of its stack. */
export class App implements TerminalListener {
  readonly config: Config;
  readonly terminal: Terminal;
  readonly keys: KeyMap;
  readonly appearance: Appearance;
  readonly races: OpenRaces;
  readonly messages = new Messages();
  readonly clock = new FrameClock((textOnly) => this.#paint(textOnly));
  /** Set before any view's `draw` is called. */
  render!: Renderers;
  interrupted = false;
  /** The first reason to quit decides it. */
  quitMode: QuitMode = 'cancelled';
  readonly #quit = new AbortController();
  readonly #views: View[] = [];
  #frame: Frame = { blocks: [], cursor: null };
  #loadingInk = false;

  constructor(config: Config, mouse: boolean) {
    this.config = config;
    this.races = new OpenRaces(config);
    this.keys = new KeyMap(config.tui.keybinds);
    this.appearance = new Appearance(config);
    this.terminal = new Terminal(mouse, this);
  }

  get theme(): Theme {
    return this.appearance.display.theme;
  }

  /** Aborts when the user, or a signal, ends the program. */
  get quitting(): AbortSignal {
    return this.#quit.signal;
  }

  start(): void {
    for (const warning of this.keys.warnings) this.say(warning, 'warn');
    this.attempt(() => this.appearance.choose(this.config.tui.theme));
    whenHighlighterLoads(() => {
      this.appearance.change({});
      this.clock.soon();
    });
    this.terminal.take();
    if (this.appearance.detecting) this.terminal.screen.write(ASK_BACKGROUND);
  }

  open(view: View): void {
    this.#views.push(view);
    if (this.quitting.aborted) this.close(view);
    else this.clock.now();
  }

  /** Closes a view and all that lie over it. */
  close(view: View): void {
    const index = this.#views.indexOf(view);
    if (index >= 0) for (const closed of this.#views.splice(index).reverse()) closed.onClose?.();
    this.clock.soon();
  }

  say(text: string, tone?: Tone): void {
    this.messages.add(text, tone);
    this.clock.soon();
  }

  /** Runs something that the user asked for. A failure becomes a message, and the screen goes on. */
  attempt(work: () => unknown): void {
    void (async () => work())()
      .catch((error) => this.say(describeRefusal(error, waysOut), 'bad'))
      .finally(() => this.clock.soon());
  }

  copy(text: string): void {
    this.terminal.screen.copy(text);
    this.say(`copied ${text.length} characters`);
  }

  quit(quitMode: QuitMode = 'cancelled'): void {
    if (!this.quitting.aborted) this.quitMode = quitMode;
    this.#quit.abort();
    if (this.#views[0]) this.close(this.#views[0]);
    this.terminal.release();
  }

  onInput(inputs: Input[]): void {
    for (const input of inputs) if (this.terminal.held) this.#deliver(input);
    this.clock.now();
  }

  onRepaintNeeded(): void {
    this.clock.now();
  }

  onInterrupt(cause: 'signal' | 'gone'): void {
    // Asked twice, Chimera stops waiting for its agents, and the watchdog ends them.
    if (cause === 'signal' && this.interrupted) process.exit(INTERRUPTED);
    this.interrupted = true;
    if (cause === 'signal') this.quit();
    else this.quit(this.config.race.onHangup === 'detach' ? 'detach' : 'interrupted');
  }

  #deliver(input: Input): void {
    const view = this.#views.at(-1);
    if (input.type === 'background') this.appearance.onBackground(input.light);
    else if (input.type === 'mouse') deliverMouse(this.#frame, input);
    else if (input.type === 'paste') view?.onPaste?.(input.text);
    else if (this.keys.actionOf('race', input.name) === 'suspend') this.terminal.suspend();
    else view?.onKey(input);
  }

  #paint(textOnly: boolean): void {
    const view = this.#views.at(-1);
    const { screen, held } = this.terminal;
    if (!view || !held) return;
    const draw = this.render ? (textOnly ? view.drawText : view.draw) : view.drawBeforeInk;
    const frame = draw?.call(view, screen.size);
    if (frame) {
      this.#frame = frame;
      screen.paint(frame);
    }
    this.#loadInk();
  }

  #loadInk(): void {
    if (this.#loadingInk) return;
    this.#loadingInk = true;
    this.attempt(async () => {
      this.render = (await import('./components/render.tsx')).createRenderers(() => this.theme);
      this.clock.now();
    });
  }
}
