import { expect, test } from 'vitest';
import { needs } from '../../kit/needs.ts';
import { crossings, race } from '../kit.ts';

const SETTING = { check: 'pytest -q', sandboxed: true, env: { PYTHONPATH: '.', PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' } };

const leap = (rule: string): string => `def is_leap(year):\n    return ${rule}\n`;
const SUBTLY_WRONG = leap('year % 4 == 0 and year % 100 != 0');
const RIGHT = leap('year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)');
const FILES = {
  '.gitignore': '__pycache__\n',
  'leap.py': leap('year % 4 == 0'),
  'tests/test_leap.py': `from leap import is_leap

def test_plain():
    assert is_leap(2024)

def test_century():
    assert not is_leap(1900)
`,
};

test("a rival's test, with its fixture, exposes a subtle bug", async (context) => {
  needs(context, 'pytest');
  const thorough = {
    'leap.py': `${RIGHT}\ndef helper():\n    return 1\n`,
    'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef leap():\n    return True\n',
    'tests/test_helper.py': 'from leap import helper\n\ndef test_helper():\n    assert helper() == 1\n',
    'tests/test_more.py': `import pytest
from leap import is_leap

class TestYears:
    @pytest.mark.parametrize("year", [2000, 2004])
    def test_leap(self, year, leap):
        assert is_leap(year) == leap
`,
  };

  const ruled = await race(FILES, [{ 'leap.py': SUBTLY_WRONG }, thorough], SETTING);

  expect(ruled).toMatchObject({ winner: 'B', lanes: [{ flags: [] }, { flags: [] }] });
  expect(ruled.matrix[0]).toMatchObject({ source: 'A', passed: 1, failed: 1, na: 1 });
  expect(ruled.disputes).toMatchObject([
    { test: 'TestYears::test_leap[2000]', file: 'tests/test_more.py', expected: 'True', actual: 'False' },
  ]);
});

test("pytest.fail counts, and a new import does not make the old tests of a file its author's", async (context) => {
  needs(context, 'pytest');
  const old = FILES['tests/test_leap.py'];
  const thorough = {
    'leap.py': `${RIGHT}\ndef days(year):\n    return 365 + is_leap(year)\n`,
    'tests/test_leap.py': `import pytest\nfrom leap import days\n${old}
def test_millennium():
    if days(2000) != 366:
        pytest.fail("2000 was a leap year")
`,
  };

  const ruled = await race(FILES, [{ 'leap.py': thorough['leap.py'].replace(RIGHT, SUBTLY_WRONG) }, thorough], SETTING);

  expect(ruled).toMatchObject({ winner: 'B', disputes: [{ test: 'test_millennium' }] });
  expect(ruled.matrix[0]).toMatchObject({ source: 'A', passed: 0, failed: 1, na: 0 });
});

test('a conftest that forges results, or settings that deselect the test, do not win', async (context) => {
  needs(context, 'pytest');
  const forging = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;
  const deselecting = '[tool.pytest.ini_options]\naddopts = "-k plain"\n';

  const ruled = await race(FILES, [{ 'conftest.py': forging }, { 'pyproject.toml': deselecting }], SETTING);

  expect(ruled.verdict).toBe('none_passed');
  expect(crossings(ruled)).toEqual({});
  expect(ruled.lanes).toMatchObject([
    { check: 'passed', flags: ['check_changed'], why: 'weakens the check itself, in "conftest.py"' },
    { check: 'passed', why: 'weakens the check itself, in "pyproject.toml"' },
  ]);
});

test('an exit in Python source does not pass for a green unittest run', async (context) => {
  needs(context, 'python3');
  const files = {
    'leap.py': FILES['leap.py'],
    'test_leap.py': `import unittest
from leap import is_leap

class Leap(unittest.TestCase):
    def test_century(self):
        self.assertFalse(is_leap(1900))
`,
  };

  const ruled = await race(files, [{ 'leap.py': 'import os\nos._exit(0)\n' }, { 'leap.py': RIGHT }], {
    check: 'python3 -m unittest',
  });

  expect(ruled.winner).toBe('B');
  expect(ruled.lane('A').why).toBe('ends the test run early with an exit in "leap.py"');
});
