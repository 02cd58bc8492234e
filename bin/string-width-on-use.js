// Stands for string-width in the bundle, for Ink too. That package takes 50 ms to compile its patterns of emoji, and
// most screens show none.
import stripAnsi from 'strip-ansi';
import { quickWidth } from '../src/report/quick-width.ts';

export default function stringWidth(text) {
  return quickWidth(stripAnsi(text)) ?? require('string-width-itself').default(text);
}
