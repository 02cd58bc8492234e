import type { Failure } from '../evidence.ts';

/** How pytest, unittest, JUnit, bun and node:assert word a comparison that did not hold. */
const COMPARISONS = [
  /^(?:AssertionError: )?assert (?<actual>.+?) (?:==|is) (?<expected>.+)$/m,
  /^AssertionError: (?:\w+ differ: )?(?<actual>.+?) != (?<expected>.+)$/m,
  /expected: ?<(?<expected>.*)> but was: ?<(?<actual>.*)>/,
  /^Expected: (?<expected>.+)\nReceived: (?<actual>.+)/m,
  /^\+ actual - expected\n\n\+ (?<actual>.*[^[{\n])\n- (?<expected>.+)/m,
  /strictly equal:\n\n(?<actual>.+) !== (?<expected>.+)/,
  /^Expected value.*:\n +(?<expected>.+)\nReceived:\n +(?<actual>.+)/m,
];

/** For a runner that gives the compared values only inside its message. */
export function failureOf(message: string, comparisons = COMPARISONS): Failure {
  const values = comparisons.map((pattern) => pattern.exec(message.slice(0, 2000))?.groups).find(Boolean);
  return { message, expected: values?.expected ?? null, actual: values?.actual ?? null };
}
