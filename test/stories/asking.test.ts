import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standIn, writes } from '../kit/agents.ts';
import { read } from '../kit/files.ts';
import { storyWith } from '../kit/story.ts';

test('a headless race on a GitHub issue ends with the question of the lane that asked, and a call that failed', async () => {
  const asker = standIn([{ shell: 'exit 3' }, { say: 'Should it throw, or return Infinity?' }]);
  const { user, chimera } = storyWith({ asker, guesser: writes({ 'a.txt': 'a guess' }) });
  const comments = [
    { body: 'Seen too.', author: { login: 'a-user' } },
    { body: 'Spam', isMinimized: true },
  ];
  const issue = JSON.stringify({ title: 'Division by zero', body: 'It crashes.', comments });
  writeFileSync(join(user.bin, 'gh'), `#!/bin/sh\necho "$1 $2 $3" > ~/asked\necho '${issue}'\n`, { mode: 0o755 });

  const { stdout, stderr, exitCode } = await chimera('code', '--models', 'ext:asker,ext:guesser', '--issue', '#7');

  expect(read(user.home, 'asked')).toBe('issue view 7\n');
  expect(asker.heard('task')[0]?.data).toBe('Division by zero\n\nIt crashes.\n\nComment by a-user:\nSeen too.');
  expect(stderr).toContain('A  ✗ failed: Bash exit 3');
  expect(stdout).toMatch(
    /A \(ext:asker\) is waiting for you:\n {2}Should it throw, or return Infinity\?\n\n.*--resume \S+ ANSWER/,
  );
  expect(exitCode).toBe(0);
});
