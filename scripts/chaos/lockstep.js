// Loaded into Chimera before its own code. Before each change to the disk and each new process, it names the step on
// descriptor 3 and waits for leave to go on. A timer could not hit a moment that lasts microseconds; this can.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const CHANNEL = 3;
const CHANGES = 'appendFile chmod copyFile link mkdir mkdtemp rename rm rmdir symlink unlink writeFile'.split(' ');

function askBefore(owner, call) {
  const original = owner[call];
  owner[call] = (...args) => {
    const step = { call, path: String(args[0]), argv: call === 'spawn' ? [args[0], ...args[1]] : [] };
    fs.writeSync(CHANNEL, `${JSON.stringify(step)}\n`);
    fs.readSync(CHANNEL, Buffer.alloc(1));
    return original(...args);
  };
}

for (const call of CHANGES) {
  askBefore(fs, `${call}Sync`);
  askBefore(fs.promises, call);
}
askBefore(fs, 'rename');
askBefore(childProcess, 'spawn');
syncBuiltinESMExports();
