#!/usr/bin/env node
import { createRequire } from 'node:module';

if (process.platform === 'win32') {
  console.error('error: Chimera runs on Linux and macOS, and on Windows only inside WSL');
  console.error('  run `wsl --install`, then install Node, git and Chimera inside it');
  process.exitCode = 2;
} else if (['--version', '-V'].includes(process.argv.slice(2).join(' '))) {
  // Answered before anything else loads, because scripts and shell prompts ask often.
  console.log(createRequire(import.meta.url)('../package.json').version);
} else {
  await (await import('./load.js')).load('cli');
}
