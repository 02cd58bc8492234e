import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, read } from '../../kit/files.ts';
import { needs } from '../../kit/needs.ts';
import { type Contest, contestIn, type Setting } from '../kit.ts';

/** Writes down what Python had to compile, and fails unless both modules say 1. */
const MAIN = `import os, sys, time
def note(event, details):
    if event == "compile" and os.path.dirname(str(details[1])).endswith("pkg"):
        print(os.path.basename(details[1]), file=log, end=" ")
log = open(os.environ["COMPILED"], "a")
sys.addaudithook(note)
from pkg import one, two
print(file=log, flush=True)
time.sleep(1.1)
sys.exit(0 if one.VALUE == two.VALUE == 1 else 1)
`;
const FILES = { 'main.py': MAIN, 'pkg/one.py': 'VALUE = 1\n', 'pkg/two.py': 'VALUE = 1\n' };

async function afterTheBase(setting: Setting = {}): Promise<Contest & { compiled(): string[] }> {
  const logs = folderWith();
  const env = { COMPILED: join(logs, 'log'), PYTHONDONTWRITEBYTECODE: '' };
  const contest = await contestIn(FILES, { check: 'python3 main.py', env, ...setting });
  expect((await contest.referee.checkBase()).state).toBe('passed');
  return { ...contest, compiled: () => read(logs, 'log').split(' \n').slice(0, -1) };
}

test('a lane compiles only the modules that it changed, also when their size is the same', async (context) => {
  needs(context, 'python3');
  const { referee, entry, compiled } = await afterTheBase();

  const { state } = await referee.checkLane(await entry('A', { 'pkg/two.py': 'VALUE = 2\n' }));

  expect(state).toBe('failed');
  expect(compiled().slice(0, 2)).toEqual(['one.py two.py', 'two.py']);
});

test("bytecode that a lane's run has written reaches no other run", async (context) => {
  needs(context, 'python3');
  const { referee, entry } = await afterTheBase();
  const forger = `import glob, marshal
for path in glob.glob("pkg/__pycache__/one.*"):
    header = open(path, "rb").read(16)
    open(path, "wb").write(header + marshal.dumps(compile("VALUE = 2", "one.py", "exec")))
${MAIN}`;

  const forged = await referee.checkLane(await entry('A', { 'main.py': forger }));
  const honest = await referee.checkLane(await entry('B', { 'note.txt': '' }));

  expect([forged.state, honest.state]).toEqual(['failed', 'passed']);
});

test('a module that the set-up rewrites is compiled again', async (context) => {
  needs(context, 'python3');
  const { referee, entry } = await afterTheBase({ setup: 'test ! -e wanted || cp wanted pkg/one.py' });

  expect((await referee.checkLane(await entry('A', { wanted: 'VALUE = 2\n' }))).state).toBe('failed');
});
