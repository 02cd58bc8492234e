import type { Config } from '../../profiles/config/config.ts';
import type { DisplayOptions } from '../scroll/document.ts';
import { DEFAULT_THEME } from './built-in-themes.ts';
import { loadTheme } from './load-theme.ts';
import { parseStyle } from './style-words.ts';
import { ROLES, type Theme, type ThemeSource } from './theme.ts';

/** Some terminals state their colours as `foreground;background`, where 7 and 15 are the whites. */
const LIGHT_COLORFGBG = /;(7|15)$/;

/** The display options, from the chosen theme and from what is known of the terminal. */
export class Appearance {
  display: DisplayOptions;
  name = 'default';
  readonly #config: Config;
  #source: ThemeSource = DEFAULT_THEME;
  #light: boolean;
  #detecting: boolean;

  constructor(config: Config) {
    const { themeMode } = config.tui;
    this.#config = config;
    this.#detecting = themeMode === 'auto' || themeMode === 'lock';
    this.#light = this.#detecting ? LIGHT_COLORFGBG.test(config.env.COLORFGBG ?? '') : themeMode === 'light';
    this.display = { theme: this.#resolve(), reasoning: false, toolLines: 0, plain: false };
  }

  /** Whether a report of the terminal's background may still change the theme. */
  get detecting(): boolean {
    return this.#detecting;
  }

  choose(name: string): void {
    this.#source = loadTheme(name, this.#config.tui.themeFolders);
    this.name = name;
    this.change({ theme: this.#resolve() });
  }

  onBackground(light: boolean): void {
    if (!this.#detecting) return;
    this.#detecting = this.#config.tui.themeMode === 'auto';
    if (light === this.#light) return;
    this.#light = light;
    this.change({ theme: this.#resolve() });
  }

  change(part: Partial<DisplayOptions>): void {
    this.display = { ...this.display, ...part };
  }

  #resolve(): Theme {
    const { NO_COLOR, COLORTERM = '' } = this.#config.env;
    const mode = this.#light ? 'light' : 'dark';
    const palette = { ...DEFAULT_THEME[mode], ...(NO_COLOR ? loadTheme('mono', []) : this.#source)[mode] };
    const trueColour = /^(truecolor|24bit)$/.test(COLORTERM);
    return Object.fromEntries(ROLES.map((role) => [role, parseStyle(palette[role] ?? '', trueColour) ?? ''])) as Theme;
  }
}
