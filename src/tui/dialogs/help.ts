import type { App } from '../app.ts';
import type { SlashCommand } from '../commands/command.ts';
import type { HelpSection } from '../components/help.tsx';
import { EDITING_FIRST, EDITING_KEYS } from '../composer/editing-keys.ts';
import { ACTIONS, type Action, type Scope } from '../keys/actions.ts';
import type { KeyMap } from '../keys/key-map.ts';
import { renderedDocument } from '../scroll/document.ts';
import { showPage } from './pager.ts';

const TITLES: Record<Scope, string> = {
  race: 'Keys',
  review: 'In the review',
  pager: 'In the review and any pager',
  list: 'In the list of races',
};

function showSections(app: App, title: string, sections: HelpSection[]): void {
  showPage(
    app,
    title,
    renderedDocument((width) => app.render.Help({ width, sections })),
  );
}

/** `named` adds the names that `[tui.keybinds]` takes. */
function keySection(keys: KeyMap, scope: Scope, named: boolean): HelpSection {
  const entries = Object.entries(ACTIONS[scope]).map(
    ([action, { does }]) =>
      [keys.keysOf(action as Action).join(', ') || '(no key)', named ? `${does} (${action})` : does] as const,
  );
  const fixed = scope === 'race' ? [['alt+1 … alt+9', 'focus that lane'] as const] : [];
  return { title: TITLES[scope], terms: [...entries, ...fixed] };
}

function composerSection(keys: KeyMap): HelpSection {
  const edits = (key: string): boolean => EDITING_FIRST.includes(key) || !keys.actionOf('race', key);
  const terms: HelpSection['terms'] = [
    ['enter', 'send; after a backslash, a new line'],
    ['up, down', 'history, or the menu of completions'],
    ['/, @', 'complete a command or a file'],
    ...EDITING_KEYS.map((editing) => [editing.keys.filter(edits).slice(0, 2).join(', '), editing.does] as const),
  ];
  return { title: 'In the composer', terms };
}

export function showHelp(app: App, commands: readonly SlashCommand[]): void {
  const { keys } = app;
  const usages = commands.map(({ name, takes, does }) => [`/${name} ${takes ?? ''}`, does] as const);
  showSections(app, 'Help', [
    keySection(keys, 'race', false),
    { title: 'Commands', terms: usages },
    keySection(keys, 'review', false),
    keySection(keys, 'pager', false),
    keySection(keys, 'list', false),
    composerSection(keys),
  ]);
}

export function showKeys(app: App, scopes: readonly Scope[] = ['race', 'review', 'pager', 'list']): void {
  showSections(
    app,
    'Keys, with their names for [tui.keybinds]',
    scopes.map((scope) => keySection(app.keys, scope, true)),
  );
}
