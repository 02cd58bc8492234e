import type { ReactNode } from 'react';
import type { Completion } from '../composer/completion.ts';
import { type Line, span } from '../text/line.ts';
import { withPictures } from '../text/safe.ts';
import { useTheme } from './context.ts';
import { Frame } from './frame.tsx';
import { List } from './table.tsx';

interface MenuProps {
  suggestions: Completion['suggestions'];
  chosen: number;
  maxItems: number;
}

/** The composer's completions. */
export function Menu({ suggestions, chosen, maxItems }: MenuProps): ReactNode {
  const theme = useTheme();
  const cells = ({ text, note }: MenuProps['suggestions'][number]): Line[] => [
    [span(withPictures(text))],
    ...(note ? [[span(note, theme.dim)]] : []),
  ];
  return (
    <Frame height={Math.min(suggestions.length, maxItems) + 2} border={theme.accent}>
      <List items={suggestions} chosen={chosen} cells={cells} />
    </Frame>
  );
}
