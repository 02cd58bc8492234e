import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { land } from '../../src/workspace/land.ts';
import { folderWith } from '../kit/files.ts';
import { commit, git } from '../kit/repo.ts';
import { everythingIn, startIn } from './kit.ts';

/** Git's commands that each stop at a conflict between the branches `main` and `other`. */
const STOPS = [
  ['merge', 'merge', 'main'],
  ['rebase', 'rebase', 'main'],
  ['rebase', 'rebase', '--apply', 'main'],
  ['cherry-pick', 'cherry-pick', 'main'],
  ['revert', 'revert', 'main'],
  ['am', 'am', '.git/main.patch'],
];

test.for(['files', 'reftable'])(
  'with refs in %s, no race or landing starts while git waits',
  async (format, { skip }) => {
    const repo = folderWith();
    try {
      git(repo, 'init', '-q', '-b', 'main', ...(format === 'files' ? [] : [`--ref-format=${format}`]));
    } catch {
      skip('needs git 2.45 or later');
    }
    commit(repo, { 'a.txt': 'first\n' });
    git(repo, 'branch', 'other');
    commit(repo, { 'a.txt': 'main\n' });
    writeFileSync(join(repo, '.git/main.patch'), `${git(repo, 'format-patch', '-1', '--stdout')}\n`);
    git(repo, 'switch', '-q', 'other');
    commit(repo, { 'a.txt': 'other\n' });
    const { project, base } = await startIn(repo);
    const tree = await project.store.importFolder(folderWith({ 'a.txt': 'other\n', 'new.txt': 'new' }));
    const landing = () => land(project, { source: 'race/A', base, tree });
    const expectRefusals = async (name: string): Promise<void> => {
      const files = everythingIn(repo);
      await expect(project.assertRaceable()).rejects.toThrow(`a git ${name} is under way`);
      await expect(landing()).rejects.toThrow(`a git ${name} is under way`);
      expect(everythingIn(repo)).toEqual(files);
    };

    for (const [name = '', ...command] of STOPS) {
      expect(() => git(repo, ...command)).toThrow();
      await expectRefusals(name);
      git(repo, name, '--abort');
    }
    expect(() => git(repo, 'cherry-pick', 'main', 'other')).toThrow();
    commit(repo, { 'a.txt': 'other\n' }, 'resolve the first of two');
    await expectRefusals('cherry-pick');
    git(repo, 'cherry-pick', '--quit');

    expect((await landing()).files).toEqual(['new.txt']);
  },
);
