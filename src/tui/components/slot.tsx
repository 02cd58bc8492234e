import { Box, type BoxProps, type DOMElement, measureElement } from 'ink';
import { type ReactNode, useContext, useLayoutEffect, useRef, useState } from 'react';
import type { Rect, Size } from '../terminal/frame.ts';
import { RenderContext } from './context.ts';

function rectOf(element: DOMElement): Rect {
  const rect = { x: 0, y: 0, ...measureElement(element) };
  for (let node: DOMElement | undefined = element; node; node = node.parentNode) {
    rect.x += node.yogaNode?.getComputedLeft() ?? 0;
    rect.y += node.yogaNode?.getComputedTop() ?? 0;
  }
  return rect;
}

/** A box whose position is reported under `name`, so that the caller can paint into it or match a click to it. */
export function Slot({ name, ...box }: BoxProps & { name: string; children?: ReactNode }): ReactNode {
  const { slots } = useContext(RenderContext);
  const ref = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    if (ref.current) slots.set(name, rectOf(ref.current));
  });
  return <Box ref={ref} {...box} />;
}

/** Takes the room that its siblings leave, and tells its content how much that is. */
export function Remainder({ children, ...box }: BoxProps & { children(size: Size): ReactNode }): ReactNode {
  const ref = useRef<DOMElement>(null);
  const [size, setSize] = useState<Size | null>(null);
  useLayoutEffect(() => setSize(ref.current && measureElement(ref.current)), []);
  return (
    <Box ref={ref} flexDirection="column" flexGrow={1} flexBasis={0} {...box}>
      {size && children(size)}
    </Box>
  );
}
