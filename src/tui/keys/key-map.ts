import { MODIFIERS, NAMED_KEYS } from '../terminal/key-names.ts';
import { ACTIONS, type Action, type ActionIn, ALWAYS_BOUND, OLD_NAMES, type Scope } from './actions.ts';

type Bindings = ReadonlyMap<Action, readonly string[]>;
export type Keybinds = Readonly<Record<string, string | readonly string[] | false>>;

const ALIASES: Record<string, string> = { esc: 'escape', return: 'enter', pgup: 'pageup', pgdn: 'pagedown' };
const SENT_AS = new Map(
  Object.entries({ 'ctrl+h': 'backspace', 'ctrl+i': 'tab', 'ctrl+m': 'enter', 'ctrl+[': 'escape' }),
);
const SPECS = { ...ACTIONS.race, ...ACTIONS.pager, ...ACTIONS.review, ...ACTIONS.list };
const DEFAULTS: Bindings = new Map(Object.entries(SPECS).map(([action, { keys }]) => [action as Action, keys]));

/** A key as the decoder names it, or null if there is no such key. */
function normalise(written: string): string | null {
  const parts = written.trim().split(/\+(?=.)/);
  const last = parts.pop() ?? '';
  const held = parts.map((part) => part.toLowerCase());
  const lower = last.toLowerCase();
  const key = [...last].length === 1 && held.length === 0 ? last : (ALIASES[lower] ?? lower);
  if (held.some((name) => !(name in MODIFIERS)) || !([...key].length === 1 || NAMED_KEYS.has(key))) return null;
  if (held.join() === 'shift' && key.length === 1) return key.toUpperCase();
  return [...Object.keys(MODIFIERS).filter((name) => held.includes(name)), key].join('+');
}

function shareKeys(a: Action, b: Action): boolean {
  return [ACTIONS.race, ACTIONS.list].every((scope) => a in scope === b in scope);
}

function readBinding(name: string, value: Keybinds[string]): [Action, string[]] | string {
  const action = OLD_NAMES.get(name) ?? [...DEFAULTS.keys()].find((known) => known === name);
  if (!action) return `there is no action "${name}"; /keys lists them`;
  const written = value === false ? [] : [value].flat();
  if (written.length === 0 && ALWAYS_BOUND.includes(action)) return `${action} cannot be left without a key`;
  const unknown = written.find((key) => normalise(key) === null);
  if (unknown !== undefined) return `"${unknown}" is not a key; write it like "ctrl+r" or "f2"`;
  const keys = written.flatMap((key) => normalise(key) ?? []);
  const twin = keys.find((key) => SENT_AS.has(key));
  if (twin) return `a terminal sends ${twin} as ${SENT_AS.get(twin)}`;
  const typed = keys.find((key) => [...key].length === 1 || ['space', 'enter', 'backspace'].includes(key));
  return typed && action in ACTIONS.race
    ? `"${typed}" is needed for typing, so it cannot be ${action}`
    : [action, keys];
}

/** The first action that the user moved onto another's key. */
function findClash(chosen: Bindings): { action: Action; fault: string } | undefined {
  const all = [...new Map([...DEFAULTS, ...chosen])];
  for (const [action, keys] of chosen) {
    for (const key of keys) {
      const [rival] =
        all.find(([other, its]) => other !== action && shareKeys(action, other) && its.includes(key)) ?? [];
      if (rival) return { action, fault: `${key} is the key of both ${action} and ${rival}` };
    }
  }
  return undefined;
}

/** The default keys with the user's changes. A change that cannot work is a warning, and its default stays. */
export class KeyMap {
  readonly warnings: string[] = [];
  readonly #bindings: Bindings;

  constructor(keybinds: Keybinds = {}) {
    const chosen = new Map<Action, string[]>();
    const warn = (fault: string): number => this.warnings.push(`[tui.keybinds]: ${fault}. The default stays.`);
    for (const [name, value] of Object.entries(keybinds)) {
      const binding = readBinding(name, value);
      if (typeof binding === 'string') warn(binding);
      else chosen.set(...binding);
    }
    for (let clash = findClash(chosen); clash; clash = findClash(chosen)) {
      warn(clash.fault);
      chosen.delete(clash.action);
    }
    this.#bindings = new Map([...DEFAULTS, ...chosen]);
  }

  actionOf<S extends Scope>(scope: S, key: string): ActionIn<S> | undefined {
    const actions = Object.keys(ACTIONS[scope]) as ActionIn<S>[];
    return actions.find((action) => this.keysOf(action).includes(key));
  }

  /** The keys that cancel and quit also close a page, because users expect Ctrl+C to. */
  goesBack(key: string): boolean {
    return ALWAYS_BOUND.some((action) => this.keysOf(action).includes(key));
  }

  keysOf(action: Action): readonly string[] {
    return this.#bindings.get(action) ?? [];
  }

  /** Such as `ctrl+r review`, for each of these actions that has a key. */
  hints(labels: Partial<Record<Action, string>>): string {
    const bound = Object.entries(labels).map(([action, label]) => [this.keysOf(action as Action)[0], label]);
    return bound.flatMap(([key, label]) => (key ? `${key === 'escape' ? 'esc' : key} ${label}` : [])).join(' · ');
  }
}
