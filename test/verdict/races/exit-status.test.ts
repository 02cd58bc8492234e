// Cross-tests under a runner that names no test.
import { expect, test } from 'vitest';
import { crossings, race } from '../kit.ts';

const SETTING = { check: 'for file in tests/*.sh; do sh -e "$file" || exit 1; done' };
const leap = (rule: string): string => `is_leap() { [ $((${rule})) = 1 ]; }\n`;
const RIGHT = leap('$1 % 4 == 0 && ($1 % 100 != 0 || $1 % 400 == 0)');
const SUBTLY_WRONG = leap('$1 % 4 == 0 && $1 % 100 != 0');
const script = (...lines: string[]): string => `. ./leap.sh\n${lines.join('\n')}\n`;
const FILES = { 'leap.sh': leap('$1 % 4 == 0'), 'tests/plain.sh': script('is_leap 2024') };

test("a lane's test files are crossed as a whole", async () => {
  const thorough = { 'leap.sh': RIGHT, 'tests/century.sh': script('is_leap 2000', '! is_leap 1900') };

  const ruled = await race(FILES, [{ 'leap.sh': SUBTLY_WRONG }, thorough], SETTING);

  expect(ruled).toMatchObject({ winner: 'B', basis: 'tests', lanes: [{ proven: false }, { proven: true }] });
  expect(ruled.disputes).toMatchObject([{ test: 'tests/century.sh', code: expect.stringContaining('is_leap 2000') }]);
});

test("files that need their author's own helper are no evidence", async () => {
  const withHelper = { 'leap.sh': `${RIGHT}is_century() { true; }\n`, 'tests/own.sh': script('is_century 1900') };

  const ruled = await race(FILES, [{ 'leap.sh': RIGHT }, withHelper], SETTING);

  expect(crossings(ruled)).toEqual({ 'A×B': 'n/a' });
  expect(ruled.summary).toContain("No cross-test ran: B's tests could not be applied to a rival's code.");
});

test('an outdated file does not outvote the lane that updates it', async () => {
  const files = { ...FILES, 'tests/century.sh': script('is_leap 1900') };
  const updates = { 'leap.sh': RIGHT, 'tests/century.sh': script('! is_leap 1900') };
  const idle = { 'tests/more.sh': script('is_leap 2020') };

  const ruled = await race(files, [updates, idle], SETTING);

  expect(crossings(ruled)).toEqual({ 'A×B': 'n/a', 'B×A': 'fail' });
  expect(ruled.winner).toBe('A');
  expect(ruled.disputes).toContainEqual(expect.objectContaining({ author: 'base', test: 'tests/century.sh' }));
});
