import { Box, type BoxProps } from 'ink';
import type { ReactNode } from 'react';
import { type Style, styled } from '../text/line.ts';
import { useTheme } from './context.ts';

interface FrameProps extends BoxProps {
  border?: Style;
  /** Marks the focus where there is no colour to do it. */
  heavy?: boolean;
  children?: ReactNode;
}

/** Ink colours a border only through chalk, which knows nothing of our themes, so the characters come styled. */
export function borderOf(characters: string, style: Style): BoxProps['borderStyle'] {
  const [left = '', top = '', topLeft = '', topRight = '', bottomLeft = '', bottomRight = ''] = [...characters].map(
    (character) => styled(character, style),
  );
  return { topLeft, top, topRight, left, right: left, bottomLeft, bottom: top, bottomRight };
}

export function Frame({ border, heavy, ...box }: FrameProps): ReactNode {
  const theme = useTheme();
  const borderStyle = borderOf(heavy ? '┃━┏┓┗┛' : '│─╭╮╰╯', border ?? theme.border);
  return <Box borderStyle={borderStyle} paddingX={1} flexDirection="column" {...box} />;
}
