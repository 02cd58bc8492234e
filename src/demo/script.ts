// Each lane fixes the lost cent and passes its own tests. A test of the careful lane exposes the hasty one. No test
// tells the other two apart, until the examiner tries a refund.

export const TASK = 'split() loses cents. Make the shares add up, and differ by at most a cent.';

export interface ScriptedReply {
  think?: string;
  say?: string;
  call?: { name: string; input: Record<string, string> };
}

const SOURCE = 'src/split.js';
const READ = { name: 'read_file', input: { path: SOURCE } };
const RUN_TESTS = { name: 'bash', input: { command: 'node --test' } };

function fix(body: string): ScriptedReply['call'] {
  return {
    name: 'edit_file',
    input: { path: SOURCE, old_string: '  return Array(people).fill(share);', new_string: body },
  };
}

function addTest(path: string, name: string, assertion: string): ScriptedReply['call'] {
  const content = `import assert from 'node:assert/strict';
import test from 'node:test';
import { split } from '../src/split.js';

test('${name}', () => {
  ${assertion}
});
`;
  return { name: 'write_file', input: { path, content } };
}

export const SCRIPTS: Record<string, ScriptedReply[]> = {
  hasty: [
    { say: 'Let me look at `split`.', call: READ },
    {
      think: 'Math.floor drops the remainder. Someone has to pay it.',
      say: 'The remainder is dropped. I will give it to the first person.',
      call: fix('  const shares = Array(people).fill(share);\n  shares[0] += cents % people;\n  return shares;'),
    },
    { call: addTest('test/total.test.js', 'no cent is lost', 'assert.deepEqual(split(1000, 3), [334, 333, 333]);') },
    { call: RUN_TESTS },
    { say: 'Fixed: the shares add up now, and **all tests pass**.' },
  ],
  careful: [
    { say: 'I will read the code first.', call: READ },
    {
      think: 'The remainder can be as large as people - 1, so one person must not get all of it.',
      say: 'Up to `people - 1` cents are left over, so they have to be **spread out**, one to a person.',
      call: fix(
        '  const left = cents - share * people;\n  return Array.from({ length: people }, (_, i) => share + (i < left ? 1 : 0));',
      ),
    },
    {
      say: 'The case to test is one with several cents left over.',
      call: addTest(
        'test/fair.test.js',
        'shares differ by at most a cent',
        'assert.deepEqual(split(1003, 4), [251, 251, 251, 250]);',
      ),
    },
    { call: RUN_TESTS },
    { say: 'Fixed: leftover cents go one to a person, and **all tests pass**.' },
  ],
  terse: [
    { call: READ },
    {
      think: 'cents % people is what is left over.',
      say: 'One more cent each for the first few.',
      call: fix('  return Array.from({ length: people }, (_, i) => share + (i < cents % people ? 1 : 0));'),
    },
    { call: RUN_TESTS },
    { say: 'Fixed in one line, and **all tests pass**.' },
  ],
};

const REFUND_PROBE = `# The shares of a refund add up to the refund
# The task says "make the shares add up", and split.js calls a negative bill a refund
node --input-type=module -e "
import { split } from './src/split.js';
const shares = split(-1000, 3);
const sum = shares.reduce((a, b) => a + b);
console.log('shares', ...shares);
console.log('in all', sum);
process.exit(sum === -1000 ? 0 : 1);"
`;

export const EXAMINER_SCRIPT: ScriptedReply[] = [
  { say: 'First the code as it was.', call: { name: 'read_file', input: { path: `base/${SOURCE}` } } },
  { say: 'Now what each candidate changed.', call: { name: 'bash', input: { command: 'cat candidates/*.diff' } } },
  {
    think: 'Math.floor rounds down, but % keeps the sign of the bill.',
    say: 'They work out the leftover cents in different ways. Those should part on a **negative** bill.',
    call: { name: 'write_file', input: { path: 'probes/refund.sh', content: REFUND_PROBE } },
  },
  { say: 'I wrote one probe, for a refund. Running it will show who is right.' },
];

export const OFF_SCRIPT: ScriptedReply = {
  say: 'I am scripted, and know only the first task. `chimera race` races real agents.',
};
