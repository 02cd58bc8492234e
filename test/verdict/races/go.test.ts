import { expect, test } from 'vitest';
import { needs } from '../../kit/needs.ts';
import { crossings, race } from '../kit.ts';

const SETTING = { check: 'go test -vet=off ./...', sandboxed: true };

const leap = (rule: string): string => `package leap\n\nfunc IsLeap(year int) bool {\n\treturn ${rule}\n}\n`;
const SUBTLY_WRONG = leap('year%4 == 0 && year%100 != 0');
const RIGHT = leap('year%4 == 0 && (year%100 != 0 || year%400 == 0)');
const testOf = (name: string, year: number, want: boolean): string => `package leap

import "testing"

func ${name}(t *testing.T) {
\tt.Run("${year}", func(t *testing.T) {
\t\tif got := IsLeap(${year}); got != ${want} {
\t\t\tt.Errorf("IsLeap(${year}) = %v, want ${want}", got)
\t\t}
\t})
}
`;
const FILES = {
  'go.mod': 'module example.invalid/years\n\ngo 1.19\n',
  'leap/leap.go': leap('year%4 == 0'),
  'leap/leap_test.go': testOf('TestCentury', 1900, false),
};

test('tests with one name in two files are swapped, and expose a subtle bug', async (context) => {
  needs(context, 'go');

  const ruled = await race(
    FILES,
    [
      { 'leap/leap.go': SUBTLY_WRONG, 'leap/a_test.go': testOf('TestMore', 2100, false) },
      { 'leap/leap.go': RIGHT, 'leap/b_test.go': testOf('TestMore', 2000, true) },
    ],
    SETTING,
  );

  expect(ruled.winner).toBe('B');
  expect(crossings(ruled)).toEqual({ 'A×B': 'fail', 'B×A': 'pass' });
  expect(ruled.disputes).toMatchObject([
    { test: 'TestMore/2000', file: 'leap/b_test.go', expected: 'true', actual: 'false' },
  ]);
});

test('a test that does not build is no evidence, and a TestMain that runs nothing does not win', async (context) => {
  needs(context, 'go');
  const withHelper = {
    'leap/leap.go': `${RIGHT}\nfunc helper(year int) bool { return IsLeap(year) }\n`,
    'leap/helper_test.go': testOf('TestHelper', 2000, true).replace('got := IsLeap', 'got := helper'),
  };
  const idleMain = { 'leap/main_test.go': 'package leap\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' };

  const ruled = await race(FILES, [withHelper, { 'leap/leap.go': RIGHT }, idleMain], SETTING);

  expect(ruled.verdict).toBe('tie');
  expect(crossings(ruled)).toEqual({ 'B×A': 'n/a', 'C×A': 'n/a' });
  expect(ruled.lane('C')).toMatchObject({ fit: false, why: 'removes or skips "TestCentury/1900"' });
});
