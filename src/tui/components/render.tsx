// Ink lays out and prints a whole component on each render, which takes milliseconds. So a component is rendered only
// when its props change, and leaves a Slot for whatever streams or ticks. The painter fills the slots.
import { renderToString } from 'ink';
import type { FunctionComponent } from 'react';
import type { Rect, Rendered } from '../terminal/frame.ts';
import type { Theme } from '../theme/theme.ts';
import { RenderContext } from './context.ts';
import { FileList } from './file-list.tsx';
import { Help } from './help.tsx';
import { LanePicker } from './lane-picker.tsx';
import { Menu } from './menu.tsx';
import { PaneGrid } from './pane-grid.tsx';
import { Question } from './question.tsx';
import { RaceList } from './race-list.tsx';
import { RacePicker } from './race-picker.tsx';
import { Scoreboard } from './scoreboard.tsx';
import { Sidebar } from './sidebar.tsx';
import { Tabs } from './tabs.tsx';
import { VerdictPage, VerdictPanel } from './verdict.tsx';

const MAX_REMEMBERED = 24;

type Renderer<Props> = (props: Props & { width: number }) => Rendered;

function renderer<Props extends object>(Component: FunctionComponent<Props>, getTheme: () => Theme): Renderer<Props> {
  const remembered = new Map<string, Rendered>();
  return (props) => {
    const theme = getTheme();
    const key = JSON.stringify([props, theme]);
    const known = remembered.get(key);
    if (known) return known;
    const slots = new Map<string, Rect>();
    const tree = (
      <RenderContext value={{ theme, slots }}>
        <Component {...props} />
      </RenderContext>
    );
    const rendered = { rows: renderToString(tree, { columns: props.width }).split('\n'), slots };
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(key, rendered);
    return rendered;
  };
}

const COMPONENTS = {
  FileList,
  Help,
  LanePicker,
  Menu,
  PaneGrid,
  Question,
  RaceList,
  RacePicker,
  Scoreboard,
  Sidebar,
  Tabs,
  VerdictPage,
  VerdictPanel,
};

/** Each component as a function from its props, which are plain data, to rows. */
export type Renderers = { [Name in keyof typeof COMPONENTS]: Renderer<Parameters<(typeof COMPONENTS)[Name]>[0]> };

export function createRenderers(getTheme: () => Theme): Renderers {
  const components = Object.entries(COMPONENTS) as [string, FunctionComponent][];
  return Object.fromEntries(components.map(([name, each]) => [name, renderer(each, getTheme)])) as unknown as Renderers;
}
