import { createContext, useContext } from 'react';
import type { Rect } from '../terminal/frame.ts';
import type { Theme } from '../theme/theme.ts';

export const RenderContext = createContext({ theme: {} as Theme, slots: new Map<string, Rect>() });

export function useTheme(): Theme {
  return useContext(RenderContext).theme;
}
