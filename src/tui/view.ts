import type { Frame, Size } from './terminal/frame.ts';
import type { Key } from './terminal/input.ts';

/** Something that fills the screen and takes the keys. */
export interface View {
  draw(size: Size): Frame;
  /** The first frame, which does not wait for Ink to load. */
  drawBeforeInk?(size: Size): Frame;
  /** The last frame again with newer lane text, which is far cheaper than `draw`. Only a view of lanes has it. */
  drawText?(size: Size): Frame;
  onKey(key: Key): void;
  onPaste?(text: string): void;
  onClose?(): void;
}
