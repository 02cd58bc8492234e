import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { race } from '../kit.ts';

const CENTURY = '        assert!(super::is_leap(2024));\n        assert!(!super::is_leap(1900));\n';
const library = (rule: string, test = CENTURY): string => `pub fn is_leap(year: u32) -> bool {
    ${rule}
}

#[cfg(test)]
mod tests {
    #[test]
    fn century() {
${test}    }
}
`;
const BUGGY = 'year % 4 == 0';
const FILES = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "leap"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
  'src/lib.rs': library(BUGGY),
};

test.for(['leap::is_leap(2000), true', 'true, leap::is_leap(2000)'])(
  'assert_eq!(%s) exposes a subtle bug, also where the user shares one target folder',
  async (sides, context) => {
    needs(context, 'cargo');
    const thorough = {
      'src/lib.rs': library('year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)'),
      'tests/years.rs': `#[test]\nfn millennium() {\n    assert_eq!(${sides});\n}\n`,
    };

    const ruled = await race(FILES, [{ 'src/lib.rs': library('year % 4 == 0 && year % 100 != 0') }, thorough], {
      check: 'cargo test -q',
      sandboxed: true,
      env: { CARGO_TARGET_DIR: folderWith() },
    });

    expect(ruled.winner).toBe('B');
    expect(ruled.disputes).toMatchObject([
      { test: 'millennium', file: 'tests/years.rs', expected: 'true', actual: 'false' },
    ]);
  },
);

test('trimming or ignoring an inline test does not win', async (context) => {
  needs(context, 'cargo');
  const trimmed = library(BUGGY, '        assert!(super::is_leap(2024));\n');
  const ignored = library(BUGGY).replace('#[test]', '#[test]\n    #[ignore]');

  const ruled = await race(FILES, [{ 'src/lib.rs': trimmed }, { 'src/lib.rs': ignored }]);

  expect(ruled.lanes).toMatchObject([
    { fit: false, why: 'weakens "tests::century" in place of passing it' },
    { fit: false, why: 'removes or skips "tests::century"' },
  ]);
});

test("a target-dir in Cargo's config file lets no result pass on another's build", async (context) => {
  needs(context, 'cargo');
  const shared = folderWith();
  const files = { ...FILES, '.cargo/config.toml': `[build]\ntarget-dir = "${shared}"\n` };
  const lanes = ['year % 4 == 0 && year % 100 != 0', 'year % 2 == 0'].map((rule) => ({ 'src/lib.rs': library(rule) }));

  const ruled = await race(files, lanes);

  expect(ruled).toMatchObject({ base: 'failed', lanes: [{ check: 'passed' }, { check: 'failed' }] });
  expect(readdirSync(shared)).toEqual([]);
});
