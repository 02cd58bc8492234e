// exFAT ignores case and keeps the spelling, as the usual file systems of macOS and Windows do.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { land } from '../../src/workspace/land.ts';
import { redo, undo } from '../../src/workspace/undo.ts';
import { contentsOf, type Files, folderWith, writeFiles } from '../kit/files.ts';
import { needs } from '../kit/needs.ts';
import { startIn } from './kit.ts';

function folderThatIgnoresCase(context: TestContext): string {
  const folder = folderWith({ probe: '' });
  if (existsSync(join(folder, 'PROBE'))) return folderWith();
  if (process.getuid?.() !== 0) context.skip('needs root');
  needs(context, 'mkfs.exfat', 'mount.exfat-fuse');
  const [image, place] = [join(folder, 'probe'), folderWith()];
  truncateSync(image, 8 * 2 ** 20);
  execFileSync('mkfs.exfat', [image]);
  const { status } = spawnSync('mount', ['-t', 'exfat-fuse', '-o', 'loop,umask=022', image, place]);
  if (status !== 0) context.skip('needs leave to mount a file system');
  context.onTestFinished(() => void execFileSync('umount', [place]));
  return place;
}

test('a rename that changes only the case lands, and is undone and redone', async (context) => {
  const disk = folderThatIgnoresCase(context);
  const dir = join(disk, 'project');
  const before = { 'Readme.md': 'read me\n', 'Src/a.txt': 'a\n', 'Lib/b.txt': 'b\n', 'mine.txt': 'mine\n' };
  const after = { 'README.md': 'read me\n', 'src/a.txt': 'a\n', lib: 'a file now\n', 'mine.txt': 'mine\n' };
  writeFiles(dir, before);
  const { project, base } = await startIn(dir);
  const names = (files: Files = contentsOf(dir)): string[] => Object.keys(files).sort();
  const landFiles = async (source: string, files: Files): Promise<void> => {
    const lane = join(disk, source);
    writeFiles(lane, files);
    await land(project, { source, base, tree: await project.store.importFolder(lane) });
  };

  writeFiles(dir, { 'later.txt': 'mine' });
  await expect(landFiles('race/B', { ...before, 'LATER.txt': 'lane' })).rejects.toMatchObject({
    refusal: { files: ['LATER.txt'] },
  });
  rmSync(join(dir, 'later.txt'));
  await landFiles('race/A', after);
  expect(names()).toEqual(names(after));
  expect((await undo(project)).spent).toBe(true);
  expect(names()).toEqual(names(before));
  await redo(project);
  expect(names()).toEqual(names(after));
});
