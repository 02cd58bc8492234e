import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { type Files, folderWith } from '../kit/files.ts';

function check(files: Files): { status: number | null; output: string } {
  const dir = folderWith(files);
  const args = ['--import', 'tsx', 'scripts/check-imports.ts', dir];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return { status, output: stdout.replaceAll(`${dir}/`, '').trim() };
}

test('a cycle fails the check, whichever kinds of import it is made of; two paths to one file do not', () => {
  const { status, output } = check({
    'events/a.ts': "import type { B } from './b.ts';",
    'events/b.ts': "export * from './deep/c.ts';",
    'events/deep/c.ts': "await import('../a.ts');",
    'guard/top.ts': "import './left.ts'; import './shared.ts';",
    'guard/left.ts': "import './shared.ts';",
    'guard/shared.ts': '',
  });

  expect(output).toBe('import cycle: events/a.ts → events/b.ts → events/deep/c.ts → events/a.ts');
  expect(status).toBe(1);
});
